"""English rules and a class model in, checked and explained OCL out."""
