"""Turns a Python function into the text of a formula, by running it once on symbols.

Nothing here is public: it serves `compile=True`.
"""
