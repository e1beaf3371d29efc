"""The commands. Slow imports wait until one of them runs."""
