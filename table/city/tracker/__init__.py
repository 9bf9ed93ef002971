"""Works out a game of Shake That City from its evidence. Start at `telling.py`."""
