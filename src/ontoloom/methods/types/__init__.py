"""The default for coarse labels: a pretrained encoder with a set output."""
