"""Certificates: a list of solutions, and a proof that there is no other."""
