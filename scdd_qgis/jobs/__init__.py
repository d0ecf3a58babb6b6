"""Whole tasks on paths and plain values, for the algorithms and for scripts."""
