"""The maintainers' tools. They are not in the wheel; README.md beside this file lists them."""
