"""A model as it was at one moment, from its .zip or from the live object: how it plays and what it saw."""

import dataclasses
import functools
import hashlib
import inspect
import io
import pickle
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cloudpickle
import torch
from gymnasium.vector.utils import batch_space
from stable_baselines3.common.save_util import json_to_data

from danmaku_agents.models import notes, statistics
from danmaku_agents.models.player import Model, ModelPlayer, has_move_network, takes_masks
from danmaku_agents.models.wrappers import OWN_WRAPPERS, WHOLE, Statistics, Wrappers, parts_of
from danmaku_agents.networks.design import Design
from danmaku_agents.policies.file import PolicyFile, check_size
from danmaku_agents.policies.provenance import (
    HAND_MADE_INPUTS,
    OWN,
    PROGRESS,
    RUN,
    Training,
    in_doubt,
    stored_training,
    track_of,
    training_under,
)
from danmaku_agents.sb3 import DanmakuPolicy
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.own_functions import ObsType
from danmaku_env.core.stacking import MAX_FRAME_STACK, with_frames_as_channels
from danmaku_env.core.task import MAX_FRAME_SKIP
from danmaku_env.games import describe, describe_stored, make_task
from danmaku_env.shooter.limits import Limits
from danmaku_env.shooter.observe.types import OBSERVERS

# Pickled functions, which playing does not need and another Python may not read.
_SCHEDULES = dict.fromkeys(("learning_rate", "lr_schedule", "clip_range", "clip_range_vf"))
_BUILDING = ("policy_class", "policy_kwargs", "observation_space", "action_space")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise DanmakuError(
            f"{name}: not a stable-baselines3 model that can be loaded here ({type(error).__name__}: {error})"
        ) from error


def _read_zip(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its attributes and its weights. Loading the algorithm would make buffers, and seed the process anew."""
    check_size(path)
    with _reading(str(path)), zipfile.ZipFile(path) as archive:
        model = json_to_data(archive.read("data").decode(), _SCHEDULES)
        if missing := {*_BUILDING, "num_timesteps", "start_time"} - model.keys():
            raise KeyError(min(missing))
        return model, torch.load(io.BytesIO(archive.read("policy.pth")), "cpu", weights_only=True)


def zipped_model(path: Path, arguments: dict[str, Any]) -> "SavedModel":
    model, weights = _read_zip(path)
    file = arguments.get("vec_normalize")
    if not (file is False or isinstance(file, str | None)):
        raise DanmakuError(f"{path}: vec_normalize is a file or false, not {file!r}")
    file = statistics.statistics_beside(path, model) if file is None else file
    found = statistics.read_statistics(Path(file)) if file else None
    normaliser = None if file is False else statistics.checked(str(path), model, found, str(file))
    saved = SavedModel(str(path), model, weights, normaliser, notes.last_note(model), arguments)
    saved.statistics_file = Path(file) if file else None
    return saved


def live_model(name: str, live: Any) -> "SavedModel":
    """Its env tells how it plays. One without an env is as its .zip."""
    model, env = vars(live), notes.open_env(live)
    if env and notes.has_own_wrappers(env):
        raise DanmakuError(
            f"{name}: a wrapper of its env changes its observations or actions; {OWN_WRAPPERS}"
        )
    weights = {key: tensor.cpu().clone() for key, tensor in live.get_parameters()["policy"].items()}
    wrapper = live.get_vec_normalize_env()
    found = wrapper and Statistics(pickle.dumps(wrapper))
    note = notes.last_note(model) if env is None else notes.live_note(model, env)
    own = {"obs_type": notes.own_observation(env)} if env and note.get("obs_type") == OWN else {}
    return SavedModel(name, model, weights, statistics.checked(name, model, found, "its env"), note, own)


class SavedModel:
    statistics_file: Path | None = None

    def __init__(
        self,
        name: str,
        model: notes.Attributes,
        weights: dict[str, Any],
        normaliser: Statistics | None,
        note: notes.Note,
        arguments: dict[str, Any],
    ) -> None:
        """`note` is of the env that it plays as in, and is empty if that is in doubt."""
        self._name, self._weights, self._normaliser = name, weights, normaliser
        self._class, _, self._observation_space, self._action_space = (model[name] for name in _BUILDING)
        self._keywords = {key: value for key, value in model["policy_kwargs"].items() if key != "device"}
        if "gae_lambda" in model and "use_sde" in inspect.signature(model["policy_class"]).parameters:
            self._keywords["use_sde"] = model.get("use_sde", False)
        self._exploration_rate = model.get("exploration_rate", 0.0)
        first, last = notes.first_note(model), notes.last_note(model)
        # A later env has the first one's spaces, but may have any skip, and either kind of picture.
        sure = {key: value for key, value in first.items() if key not in ("frame_skip", "obs_type")}
        if "frame_skip" in model and PROGRESS not in model:  # in a checkpoint of 1.1, no user set it
            sure["frame_skip"] = model["frame_skip"]
        self._way = sure | note | arguments
        self._first = first
        # Of an env in another process or of unknown wrappers, no note shows whether its masks were read.
        could_be_ours = not model["start_time"] or (not last and first.get("action_type") == "attacks")
        self._had_our_masks = could_be_ours or any(each.get("masked") for each in (first, last, note))
        run = [stored_training(model[RUN]["training"])] if RUN in model else []
        seen = run + [training_under(each) for each in (first, last)[len(run) :] if each]
        self._seen = run[0] if run and notes.is_checkpoint(model) else in_doubt(seen)
        self._players: dict[str, ModelPlayer] = {}

    def digest(self) -> str:
        """Of the weights, since no two saves of a model are the same bytes."""
        return hashlib.sha256(self._policy.parameters_to_vector()).hexdigest()

    def training(self) -> Training:
        way, training = self._way, self._seen
        if obs_type := way.get("obs_type"):
            training = dataclasses.replace(training, track=track_of(obs_type))
        if has_move_network(self._policy) and WHOLE not in parts_of(self._observation_space):
            training = dataclasses.replace(training, hand_made_input=HAND_MADE_INPUTS["moves", "entities"])
        design = getattr(self._policy, "design", None)  # of a model that `train` made
        return training.with_design(design) if design and training.complete else training

    def maker(self, game: str) -> ControllerMaker:
        """It is picklable, and holds all that it needs."""
        self._new_player(game)
        return functools.partial(self._new_player, game)

    def policy_file(self) -> PolicyFile:
        policy, training = self._policy, self.training()
        game = describe(training.game or "versus")
        player = self._new_player(game.name)
        if not isinstance(policy, DanmakuPolicy) and not hasattr(policy, "design"):
            raise DanmakuError(f"{self._name}: its network is a {type(policy).__name__}, not a DanmakuPolicy")
        if callable(player.obs_type) or self._normaliser or player.has_memory:
            raise DanmakuError(f"{self._name}: a function or a wrapper changes its observations")
        design = getattr(policy, "design", None)
        fields = vars(design) if design else policy.design_fields() | {"algorithm": "ppo"}
        way = {"game": game.name, "env_id": game.id, **vars(player.limits), **player.env_keywords(game.name)}
        tensors = {name: tensor.numpy().copy() for name, tensor in policy.network.stored().items()}
        return PolicyFile(Design(**fields | way), tensors, {"training": dataclasses.asdict(training)})

    def _new_player(self, game: str) -> ModelPlayer:
        if game not in self._players:
            self._players[game] = self._player(game)
        return self._players[game]()

    def _player(self, game: str) -> ModelPlayer:
        name, way = self._name, self._way
        trained_on = describe_stored(way.get("id", describe(game).id))
        if trained_on.family != describe(game).family:
            raise DanmakuError(f"{name} was trained on {trained_on.name} and cannot play {game}")
        action_type, limits = self._action_type(game), Limits.from_keywords(way)
        obs_type, frame_stack, wrappers = self._observations(game, limits)
        if takes_masks(self._policy) and not self._had_our_masks:
            raise DanmakuError(f"{name} did not train on the env's own action masks; {OWN_WRAPPERS}")
        if "frame_skip" not in way:  # last, so that a model that no argument can help is told so first
            first = self._first.get("frame_skip")
            raise DanmakuError(
                f"{name} does not show for how many frames each action lasted in its last training"
                + (f" (its first env had frame_skip={first}, without any wrapper's skip)" if first else "")
                + "; add :frame_skip=N to its name, or set model.frame_skip = N before it is saved or scored"
            )
        return ModelPlayer(
            Model(self._policy, wrappers, self._exploration_rate),
            limits,
            obs_type=obs_type,
            action_type=action_type,
            frame_skip=check_integer(f"{name}: frame_skip", way["frame_skip"], 1, MAX_FRAME_SKIP),
            frame_stack=frame_stack,
        )

    def _action_type(self, game: str) -> str:
        for name in ACTION_TYPES if describe(game).is_shooter else ("keys", "buttons"):
            if ACTION_TYPES[name].space() == self._action_space:
                return name
        raise DanmakuError(
            f"{self._name}: {game} has no action type with the space {self._action_space}; {OWN_WRAPPERS}"
        )

    def _observations(self, game: str, limits: Limits) -> tuple[ObsType, int, Wrappers]:
        """The env's obs_type and frame_stack, and the wrappers round it."""
        name, space, stated = self._name, self._observation_space, self._way.get("obs_type")
        if not callable(stated) and OWN in (stated, self._first.get("obs_type")):
            raise DanmakuError(
                f"{name} was trained on an obs_type function, which is not saved with it; "
                "load it with an env from make_vec_env that has that function, and score the model itself"
            )
        known: list[Any] = list(OBSERVERS) if describe(game).is_shooter else ["features"]
        if stated is not None:
            known = [stated if callable(stated) else check_name("obs_type", stated, known)]
        fitting: dict[ObsType, tuple[ObsType, int, Wrappers]] = {}
        for obs_type in known:
            single = make_task(game, 1, {"obs_type": obs_type} | limits.as_keywords()).observation_space
            frames = max(self._way.get("frame_stack", 1), _frames_of(parts_of(single), parts_of(space)))
            stacked = batch_space(single, frames) if frames > 1 else single
            for given in (stacked, with_frames_as_channels(stacked)):
                if (wrappers := Wrappers(given, self._normaliser, space)).fits:
                    fitting.setdefault(obs_type, (obs_type, frames, wrappers))
        if len(fitting) > 1:
            choices = " or ".join(f":obs_type={each}" for each in fitting)
            raise DanmakuError(f"{name} does not show what it last trained on; add {choices} to its name")
        if not fitting:
            parts = ", ".join(parts_of(space))
            shown = f"the parts {parts} in those shapes" if parts else f"the space {space}"
            under = " under these VecNormalize statistics" if self._normaliser else ""
            raise DanmakuError(f"{name}: no observation of {game} has {shown}{under}; {OWN_WRAPPERS}")
        return next(iter(fitting.values()))

    @functools.cached_property
    def _policy(self) -> Any:
        with _reading(self._name), torch.random.fork_rng(devices=[]):
            policy = self._class(self._observation_space, self._action_space, lambda _: 0.0, **self._keywords)
            policy.load_state_dict(self._weights)
        if not all(weights.isfinite().all() for weights in policy.parameters()):
            raise DanmakuError(f"{self._name}: some of its weights are not finite numbers")
        return policy.eval()

    def __getstate__(self) -> bytes:
        """Plain pickle cannot name the classes that a .zip holds by value."""
        kept = {name: value for name, value in vars(self).items() if name != "_policy"}
        return bytes(cloudpickle.dumps(kept | {"_players": {}}))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


def _frames_of(single: dict[str, Any], wanted: dict[str, Any]) -> int:
    """The length of the axis that Gymnasium's FrameStackObservation puts in front, or 1."""
    name, box = next(iter(single.items()))
    shape: tuple[int, ...] = getattr(wanted.get(name), "shape", None) or ()
    return int(shape[0]) if len(shape) == len(box.shape) + 1 and shape[0] <= MAX_FRAME_STACK else 1
