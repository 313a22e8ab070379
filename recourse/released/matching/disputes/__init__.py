"""Which charge a caller disputes, and why."""
