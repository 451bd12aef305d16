"""The interactive window and its keys."""
