"""From places on a map to a section or a cube, and from horizons and wells to marks."""
