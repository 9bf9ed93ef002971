"""Pier 1 on the command line."""
