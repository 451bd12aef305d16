"""A scene for each game."""
