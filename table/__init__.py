"""Tracked games: their state, their log, corrections to it, and what a photo means for them."""
