"""Tunes MiniLM into the encoder that ships. Only `make tune` runs this, or needs PyTorch."""
