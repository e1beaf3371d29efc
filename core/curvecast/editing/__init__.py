"""Changes to marks, structures and projects, as the window makes them."""
