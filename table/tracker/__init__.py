"""What the tracker of every game works with: the evidence that goes in, and the doubts that come out."""
