"""Pursuit: a small turn-based grid game."""
