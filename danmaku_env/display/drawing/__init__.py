"""What every scene draws with."""
