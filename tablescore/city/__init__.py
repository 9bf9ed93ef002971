"""Shake That City on the command line."""
