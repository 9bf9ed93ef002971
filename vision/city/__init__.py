"""Reads the drop and the cities of Shake That City."""
