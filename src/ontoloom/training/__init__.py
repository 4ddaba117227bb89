"""Training, calibration and compilation. Needs the `train` extra."""

from ontoloom.runtime.privacy import silence_dependencies

# The modules here import the hub's client at once, so this cannot wait for a call.
silence_dependencies()
