"""Generated examples."""
