"""R-KBERT (Chen and Yuan 2024): classifies one pair of given entities per pass."""
