"""Networks from an observation to a score for each action. Those in torch need the train extra."""

__all__: list[str] = []
