"""Energy terms, one a file. `total` sums them."""
