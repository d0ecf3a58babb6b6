"""Measures of a map against a reference."""
