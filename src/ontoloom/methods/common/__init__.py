"""What the networks of all methods share."""
