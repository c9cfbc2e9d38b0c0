"""Spectra and grid modes."""
