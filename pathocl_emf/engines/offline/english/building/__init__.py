"""What the grammar's rules build. A function returns None for what English does not put together."""
