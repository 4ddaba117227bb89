"""A graph or a schema in other tools' formats: a module per format."""
