"""The paper's experiment: validity, correctness, significance and cost."""
