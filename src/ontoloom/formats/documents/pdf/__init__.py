"""PDF: from characters at places to paragraphs in reading order."""
