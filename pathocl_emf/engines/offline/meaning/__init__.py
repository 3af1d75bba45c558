"""From a phrase structure to well-typed OCL trees."""
