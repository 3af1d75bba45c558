"""What the words of a sentence can name in a model."""
