"""Markov kernels and their warm-up."""
