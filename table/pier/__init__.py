"""Tracked games of Pier 1."""
