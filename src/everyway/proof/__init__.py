"""Certificates: a list of solutions, and a proof that there is no other.

certificate.py describes their files, certifying.py writes them, and checking.py checks them.
"""
