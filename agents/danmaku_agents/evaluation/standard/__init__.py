"""The suite's protocols: fixed tasks with their reference values, for one score that papers can compare."""
