"""The record: what is stored of each game, and what is read back from it."""
