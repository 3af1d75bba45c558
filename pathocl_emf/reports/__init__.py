"""Results as text, machine formats, diagrams and HTML."""
