"""Runs tasks on threads, processes or a cluster, and keeps a record of them."""
