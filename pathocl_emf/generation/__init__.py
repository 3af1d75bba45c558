"""From a sentence to one checked constraint: prompts, repair and choice."""
