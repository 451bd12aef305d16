"""Trained policies as Controllers. Those on `features` run in NumPy; the others need the train extra."""
