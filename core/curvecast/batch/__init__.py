"""A whole study without a window."""
