"""What the readers of gravity, horizons and wells share: text as a table, and its columns placed on an image."""
