"""From the user's gestures to marks."""
