"""What Pier 1 adds to the training set."""
