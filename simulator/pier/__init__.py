"""Invented printings of Pier 1, and a simulated person who plays them."""
