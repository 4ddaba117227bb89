"""Labels for raw text from a schema alone: from its names, descriptions and examples."""
