"""Careless players, through the real pages, for whole games: `python -m bench.careless --help`."""
