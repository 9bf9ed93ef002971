"""Works out a game of Pier 1 from its evidence. Start at `telling.py`."""
