"""Pages: the one-file report and the explorer that it shares with the server, and pictures for notebooks."""
