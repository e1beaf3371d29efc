"""Slice views: they draw, and pass the mouse on."""
