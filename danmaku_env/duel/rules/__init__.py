"""One file per rule: small functions on one field. `match.py` calls them in order."""
