import dataclasses

import pytest

from danmaku_agents.loading.sources import policy_of_agent
from danmaku_agents.training.origin import inheritance, origin_of
from danmaku_agents.training.settings import resolve


def training_after(*requests):
    """What the last of a line of runs states, where each starts from the one before."""
    inherited, policy = {}, policy_of_agent("ppo-barrage")
    for request in requests:
        origin = origin_of(resolve({"env": "barrage"} | request), 100, 1.0, inherited)
        inherited = inheritance(dataclasses.replace(policy, origin=origin))
    return inherited


def levels(count, start=0):
    return {"set": {"num_levels": count, "start_level": start}}


@pytest.mark.parametrize(
    ("line", "stated"),
    [
        ([levels(10, 5)], {"levels": 10, "start_level": 5, "families": "train", "frames": 100}),
        ([{}, levels(200)], {"levels": 0, "frames": 200}),
        ([levels(200), {}], {"levels": 0}),
        ([levels(200), levels(10)], {"levels": 200}),
        ([levels(10, 30), levels(10, 5)], {"levels": 35, "start_level": 5}),
        ([{}, {"env": "survival"}, levels(10)], {"levels": 0}),
        ([{"env": "survival"}, levels(10)], {"levels": 10}),
        ([{"set": {"families": "all"}}, {}, {}], {"families": ["all", "train"]}),
        ([{"env": "survival", "set": {"patterns": "test"}}, {}], {"patterns": "test"}),
        (
            [{"imitate": "reflex"}, {"imitate": "dodger"}, {"imitate": "reflex"}],
            {"teacher": "reflex + dodger"},
        ),
        ([{"imitate": "reflex", "param": {"imitation_share": 0}}], {"teacher": None}),
    ],
)
def test_a_policy_states_all_that_its_ancestors_saw(line, stated):
    training = training_after(*line)
    assert {name: training[name] for name in stated} == stated
