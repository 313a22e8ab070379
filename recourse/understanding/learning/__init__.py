"""Learns what callers mean from the labelled lines in data/examples."""
