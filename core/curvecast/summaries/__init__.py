"""What the samples say: histogram image, bounds, size, diagnostics and doubt."""
