"""What a step earned, term by term."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Record
from danmaku_env.shooter.state import Field, Match, Rules, other_field


class Report(Record):
    reward: float
    outcome: int
    seed: int
    frames: int
    life: int
    bullets: int
    reward_alive: float
    reward_win: float
    reward_hit: float
    reward_opponent_hit: float
    reward_kill: float
    reward_gauge: float


@compiled
def begin_step(match: Match, field: Field) -> None:
    mark, tally = field.mark, field.tally
    mark.frame, mark.hits, mark.kills = match.frame, tally.hits, tally.kills
    mark.gauge_earned, mark.gauge_spent, mark.round_wins = (
        tally.gauge_earned,
        tally.gauge_spent,
        tally.round_wins,
    )


@compiled
def write_report(report: Report, match: Match, rules: Rules, seat: int) -> None:
    """Report on the frames since `begin_step`."""
    own, other, weights = match.fields[seat], other_field(match, seat), rules.weights
    report.outcome, report.frames, report.life = own.outcome, match.frame, own.player.life
    report.seed, report.bullets = match.seed, own.bullets.count
    rounds = (own.tally.round_wins - own.mark.round_wins) - (other.tally.round_wins - other.mark.round_wins)
    gauge = (own.tally.gauge_earned - own.mark.gauge_earned) - (own.tally.gauge_spent - own.mark.gauge_spent)
    # Adding 0 turns the -0.0 of a negative weight into 0.0.
    report.reward_alive = weights.alive * (match.frame - own.mark.frame) + 0.0
    report.reward_win = weights.win * rounds + 0.0
    report.reward_hit = weights.hit * (own.tally.hits - own.mark.hits) + 0.0
    report.reward_opponent_hit = weights.opponent_hit * (other.tally.hits - other.mark.hits) + 0.0
    report.reward_kill = weights.kill * (own.tally.kills - own.mark.kills) + 0.0
    report.reward_gauge = weights.gauge * gauge + 0.0
    report.reward = (
        report.reward_alive
        + report.reward_win
        + report.reward_hit
        + report.reward_opponent_hit
        + report.reward_kill
        + report.reward_gauge
    )
