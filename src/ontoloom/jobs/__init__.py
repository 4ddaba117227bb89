"""What the commands and the Python names both call."""
