"""A policy as one ONNX graph, from a batch of an env's observations to its actions."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from gymnasium.vector.utils import create_empty_array
from torch import Tensor, nn

from danmaku_agents.policies.choices import action_of_each_code
from danmaku_agents.policies.file import PolicyFile
from danmaku_agents.policies.loading import observation_space_of
from danmaku_agents.policies.torch_network import network_for
from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import describe

_METADATA = ("env_id", "obs_type", "action_type", "frame_stack", "frame_skip")
_OPSET = 18
_EXAMPLE_BATCH = 3  # torch would take a size of 0 or 1 for a constant


class _LikeliestAction(nn.Module):
    def __init__(self, policy: PolicyFile, network: Any, parts: list[str] | None) -> None:
        super().__init__()
        self.network, self._parts = network, parts
        self._choices = [torch.tensor(options) for options in policy.design.choices]
        self._actions = torch.tensor(action_of_each_code(policy.design.action_type))

    def forward(self, inputs: list[Tensor]) -> Tensor:
        observations = dict(zip(self._parts, inputs, strict=True)) if self._parts else inputs[0]
        scores, _ = self.network(observations)
        by_choice = zip(self._choices, scores.split(list(map(len, self._choices)), dim=1), strict=True)
        return self._actions[sum(options[part.argmax(dim=1)] for options, part in by_choice)]


def onnx_bytes(policy: PolicyFile) -> bytes:
    space = observation_space_of(policy)
    with torch.random.fork_rng(devices=[]):
        network = network_for(policy.design, space)
    network.load_stored(policy.tensors)
    blank: Any = create_empty_array(space, _EXAMPLE_BATCH, np.zeros)
    parts = list(blank) if isinstance(blank, dict) else None
    inputs = [torch.tensor(each) for each in (blank.values() if parts else [blank])]
    with _quietly():
        program: Any = torch.onnx.export(
            _LikeliestAction(policy, network, parts).eval(),
            (inputs,),
            input_names=parts or ["observation"],
            output_names=["action"],
            dynamic_shapes=([{0: torch.export.Dim("batch")}] * len(inputs),),
            opset_version=_OPSET,
            dynamo=True,
            verbose=False,
        )
    model = program.model_proto
    if not all(each.type.tensor_type.shape.dim[0].dim_param for each in model.graph.input):
        raise DanmakuError("torch fixed the size of the batch in this network's graph")  # it does so silently
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of this machine
    metadata = {name: getattr(policy.design, name) for name in _METADATA} | policy.design.limits.as_keywords()
    if not describe(policy.design.game).is_shooter:
        del metadata["frame_skip"]  # its env has no such keyword
    for name, value in metadata.items():
        model.metadata_props.add(key=name, value=str(value))
    return bytes(model.SerializeToString())


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter warns of its own internals, and of libraries that no policy uses."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
