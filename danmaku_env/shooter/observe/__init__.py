"""What a player sees: the observation types, and the rows that views hand out."""
