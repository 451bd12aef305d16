"""The Gymnasium, stable-baselines3 and PettingZoo forms of a Task."""
