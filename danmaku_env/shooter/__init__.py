"""What the duels and Barrage share: the player, its keys, observations, views and the batch."""
