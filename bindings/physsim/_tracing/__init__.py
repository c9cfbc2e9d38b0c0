"""`compile=True`: turns a Python function into a formula, by running it once on symbols."""
