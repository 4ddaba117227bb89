"""Training, calibration and compilation. Needs the `train` extra."""
