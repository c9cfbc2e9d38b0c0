"""The billiard rows."""
