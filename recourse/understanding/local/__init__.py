"""The reader that needs no key: learned labels for what is said, and code for values."""
