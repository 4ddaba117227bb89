"""The SQLite store, and the merging of entities across documents."""
