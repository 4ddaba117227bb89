"""The formats that documents come in, each read as the prose that a reader sees."""
