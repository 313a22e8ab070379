"""The company's help page: reading it, and finding the passage that answers a question."""
