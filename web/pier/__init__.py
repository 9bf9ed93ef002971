"""The pages of Pier 1."""
