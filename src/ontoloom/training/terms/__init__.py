"""The words and phrases of a corpus that could be names, and what they are like."""
