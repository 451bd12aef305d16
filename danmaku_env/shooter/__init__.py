"""The bullet-and-charge shooter: Survival and Versus."""
