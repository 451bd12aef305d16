"""A search with the real simulator for keys that clear a Barrage level."""
