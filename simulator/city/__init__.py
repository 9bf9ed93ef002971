"""Invented printings of Shake That City, and simulated people who play them."""
