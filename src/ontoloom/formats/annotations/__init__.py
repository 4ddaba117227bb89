"""A module per format of annotated corpora, and the parts that they share."""
