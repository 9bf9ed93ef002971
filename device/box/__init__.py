"""The machine itself: its network, its power, its health, and which camera and pins it uses."""
