"""Defaults that a command shows in its help, and must have without importing the job."""

QUERY_SECONDS = 30
QUERY_MEMORY_MB = 2048

HOST, PORT = "127.0.0.1", 8000
TOKEN_VARIABLE = "ONTOLOOM_TOKEN"
