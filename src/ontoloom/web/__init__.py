"""The server: the HTTP API, and the explorer over a whole graph."""
