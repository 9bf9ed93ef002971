"""Your copy: checking that it is read, entering what is printed on it, and sharing both."""
