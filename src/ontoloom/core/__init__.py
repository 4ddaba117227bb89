"""Documents, schemas and errors: what every other package speaks in."""
