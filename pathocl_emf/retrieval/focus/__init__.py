"""Strategy `focus`: link a sentence to the names of a model, and join them in a small sub-model."""
