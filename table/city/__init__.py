"""Tracked games of Shake That City."""
