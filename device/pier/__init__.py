"""Watching Pier 1."""
