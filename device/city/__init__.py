"""Watching Shake That City."""
