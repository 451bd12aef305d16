"""Users' stable-baselines3 models, live or from a .zip. Loading one runs the code that is pickled in it."""
