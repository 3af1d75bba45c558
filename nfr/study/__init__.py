"""The prompt study: tune a masked language model to fill a template with a label word."""
