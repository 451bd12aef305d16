"""What every game stands on: key words, hit shapes, random streams, compilation and Controllers."""
