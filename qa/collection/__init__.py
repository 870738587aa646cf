"""Questions across many photos."""
