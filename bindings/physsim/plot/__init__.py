"""Pictures, drawn with matplotlib. Each takes `ax=` and returns its artists or animation."""
