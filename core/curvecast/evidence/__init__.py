"""What the image says about the boundary, as cost images. `kinds` has the table of them."""
