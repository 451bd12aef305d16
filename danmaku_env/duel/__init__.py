"""Survival and Versus: the shooters with weapons, enemies, cards and rounds."""
