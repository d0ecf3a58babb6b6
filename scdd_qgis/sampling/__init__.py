"""Which pixels to learn from, and which belong together."""
