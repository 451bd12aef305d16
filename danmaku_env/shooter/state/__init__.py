"""The records that hold a match and its rulebook, and the passes over their columns."""
