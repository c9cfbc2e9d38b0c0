"""Building shapes."""
