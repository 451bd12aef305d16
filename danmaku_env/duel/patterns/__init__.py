"""Bullet patterns: their file formats, and the ones that ship."""
