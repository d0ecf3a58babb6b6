"""The dock. It is imported only when the user first opens it."""
