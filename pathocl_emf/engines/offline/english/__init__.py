"""From a sentence to its possible phrase structures."""
