"""The pages of tracked games, of their history, and of the camera that follows them."""
