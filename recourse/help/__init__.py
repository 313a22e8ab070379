"""The company's help page: from its files to its passages."""
