"""Finds the passage of a help page that answers a question, or finds that none does."""
