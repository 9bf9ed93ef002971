"""Random editions of both games, and photos of them with their truth."""
