"""The pages of Shake That City."""
