"""Labels for raw text, from a language model behind an OpenAI-compatible server that the user names."""
