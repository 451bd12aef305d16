"""What a duel adds to the observations and views of every shooter, as overrides of their functions."""
