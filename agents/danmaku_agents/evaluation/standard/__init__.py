"""The standard suite: fixed Barrage tasks, and one score that papers can compare."""
