"""The membrane rows."""
