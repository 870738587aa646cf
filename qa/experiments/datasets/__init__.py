"""The public data sets: fetching them, and reading their questions."""
