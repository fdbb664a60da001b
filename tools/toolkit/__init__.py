"""What the Python commands in tools/ are made of."""
