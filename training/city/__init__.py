"""What Shake That City adds to the training set."""
