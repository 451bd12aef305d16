"""A stored network played without torch, with the same bits at any batch size and on any machine."""

import numpy as np

from danmaku_agents.networks.design import Design
from danmaku_agents.networks.forward import GenericPass
from danmaku_agents.networks.operations import ForwardPass
from danmaku_agents.networks.readers import EntityReader, FeatureReader
from danmaku_agents.networks.retired.building import retired_pass
from danmaku_agents.networks.tape import Tape, play
from danmaku_agents.networks.tracing import trace
from danmaku_agents.policies.file import PolicyFile
from danmaku_env.compiler.records import aligned_zeros
from danmaku_env.compiler.vectors import LANES
from danmaku_env.core.arrays import Floats, Observation
from danmaku_env.core.errors import check_name
from danmaku_env.core.task import rows_of


def exact_pass(design: Design) -> ForwardPass | None:
    """None for the networks that need torch."""
    if retired := retired_pass(design):
        return retired
    check_name("network", design.network, ("moves", "generic"))
    if design.obs_type == "features":
        return FeatureReader(design.frame_stack) if design.network == "moves" else GenericPass()
    return EntityReader() if (design.network, design.obs_type) == ("moves", "entities") else None


class ExactNetwork:
    def __init__(self, policy: PolicyFile, forward_pass: ForwardPass) -> None:
        self._policy, self._pass = policy, forward_pass
        self._tapes: dict[int, tuple[Tape, Floats]] = {}  # with their memory, by the number of inputs

    def __reduce__(self) -> tuple[type, tuple[PolicyFile, ForwardPass]]:
        return ExactNetwork, (self._policy, self._pass)

    def tape(self, observations: Observation) -> Tape:
        weights = self._policy.tensors
        examples = self._pass.sense(weights, rows_of(observations, slice(1)))
        return trace(lambda *sensed: self._pass.think(weights, *sensed), examples)

    def __call__(self, observations: Observation) -> Floats:
        """For each match, the scores of the options and then the value."""
        sensed = self._pass.sense(self._policy.tensors, observations)
        count = len(sensed[0])
        parts = [each.reshape(count, -1) for each in sensed]
        rows = np.ascontiguousarray(parts[0]) if len(parts) == 1 else np.concatenate(parts, axis=1)
        if rows.shape[1] not in self._tapes:
            tape = self.tape(observations)
            memory = aligned_zeros(len(tape.constants) * LANES, tape.constants.dtype)
            memory[:] = tape.constants.repeat(LANES)
            self._tapes[rows.shape[1]] = tape, memory
        tape, memory = self._tapes[rows.shape[1]]
        out = np.empty((count, len(tape.outputs)))
        play.call(tape.instructions, tape.operands, tape.weights, tape.outputs, memory, rows, out)
        return out
