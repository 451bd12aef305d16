"""A frame of play, and the report of a learner's step."""

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Record, Rows
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.pursuit.built_in import built_in_keys, survey
from danmaku_env.pursuit.kinds import NOBODY, PREY, SEATS, Unit
from danmaku_env.pursuit.state import Batch, Board, Match, Scratch
from danmaku_env.pursuit.turns import LOSS, PLAYING, act

# In place of a key word: this seat does not move yet, so that a match can wait for the rest of its batch.
WAIT = -2
REWARD_WEIGHTS = {"step": -0.01, "catch": 1.0, "hurt": -0.1, "loss": -1.0}

_NUM_SEATS = len(SEATS)


class Report(Record):
    reward: float
    outcome: int
    seed: int
    frames: int  # the hunter's steps
    life: int
    reward_step: float
    reward_catch: float
    reward_hurt: float
    reward_loss: float


@entry_point
def play_frames(batch: Batch, scratch: Scratch, keys: Ints, first: int, stop: int) -> None:
    for index in range(first, stop):
        board = Board(batch.matches[index], batch.units[index], batch.walls[index], batch.rules[0])
        for seat in range(_NUM_SEATS):
            board.match.last_keys[seat] = keys[index, seat]
        _play_frame(board, scratch)


@compiled
def _play_frame(board: Board, scratch: Scratch) -> None:
    """The unit whose turn it is acts, and then every built-in one up to the hunter."""
    match = board.match
    surveyed, is_first = NOBODY, True
    while match.outcome == PLAYING and (is_first or match.mover != 0):
        seat = board.units[match.mover].seat
        keys = match.last_keys[seat]
        if keys == BUILT_IN:
            if seat != surveyed:
                survey(board, scratch, seat)
                surveyed = seat
            keys = built_in_keys(board, scratch.steps)
        elif keys == WAIT or not is_first:  # a Controller must see the board before it moves
            return
        if is_first:
            match.frames += 1
        act(board, keys)
        is_first = False


@entry_point
def write_reports(batch: Batch, weights: Floats, matches: Ints, reports: Rows[Report]) -> None:
    """Reward what has happened since each match's last report. `weights` are in REWARD_WEIGHTS' order."""
    for position in range(len(matches)):
        index = matches[position]
        _write_report(batch.matches[index], batch.units[index], weights, reports[index])


@compiled
def _write_report(match: Match, units: Rows[Unit], weights: Floats, report: Report) -> None:
    hunter, rewarded = units[0], match.rewarded
    hurts, losses, catches = hunter.full_hit_points - hunter.hit_points, int(match.outcome == LOSS), 0
    for index in range(len(units)):
        if units[index].seat == PREY and not units[index].alive:
            catches += 1
    step_weight, catch_weight, hurt_weight, loss_weight = weights
    # Adding 0.0 turns a negative weight's -0.0 into 0.0.
    report.reward_step = step_weight * (match.steps - rewarded.steps) + 0.0
    report.reward_catch = catch_weight * (catches - rewarded.catches) + 0.0
    report.reward_hurt = hurt_weight * (hurts - rewarded.hurts) + 0.0
    report.reward_loss = loss_weight * (losses - rewarded.losses) + 0.0
    rewarded.steps, rewarded.catches, rewarded.hurts, rewarded.losses = match.steps, catches, hurts, losses
    report.reward = report.reward_step + report.reward_catch + report.reward_hurt + report.reward_loss
    report.outcome, report.seed, report.frames = match.outcome, match.seed, match.steps
    report.life = hunter.hit_points if hunter.alive else 0
