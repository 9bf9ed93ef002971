"""Reads the cards of Pier 1."""
