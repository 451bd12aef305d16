"""Survival, Versus and Blitz: the shooters with weapons, enemies, cards and rounds."""
