import dataclasses

import pytest

from danmaku_agents.policies.file import read_policy
from danmaku_agents.policies.provenance import training_in
from danmaku_agents.training.learner import design_of
from danmaku_agents.training.origin import own_training
from danmaku_agents.training.request import resolve
from danmaku_env.barrage import Level
from tests.agents.training.helpers import STORED_RUN

PETALS = str(STORED_RUN.with_name("patterns") / "petals.xml")
ON_ALL_FAMILIES = str(STORED_RUN.with_name("run-2-a2c"))
TEST_LEVEL = Level.generate(3, split="test").as_dict()


def training_after(*requests):
    """What the last of a line of runs states, where each starts from the one before."""
    training = None
    for request in requests:
        settings = resolve({"env": "barrage"} | request)
        own = dataclasses.replace(own_training(settings, design_of(settings)), frames=100)
        training = own.after(training) if training else own
    return dataclasses.asdict(training)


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
        ([{"imitate": ON_ALL_FAMILIES}], {"families": ["all", "train"], "frames": 100, "complete": True}),
        ([{"set": {"patterns": PETALS}}], {"patterns": PETALS, "families": [], "splits": [], "levels": None}),
        ([{"imitate": f"{STORED_RUN}-2-a2c/checkpoint.zip"}], {"complete": False}),
        ([{"imitate": "my_agent:dodge"}], {"teacher": "my_agent:dodge", "complete": False}),
        ([{"set": {"levels": [TEST_LEVEL]}}, {}], {"splits": ["train", "test"], "complete": False}),
        ([{"set": {"patterns": PETALS}}, {}], {"patterns": PETALS, "families": "train", "complete": True}),
        (
            [{"set": {"reward": {"hit": -2}}}, {}],
            {"shaping": "hit=-2", "task": "barrage, difficulty=lunatic"},
        ),
    ],
)
def test_a_policy_states_all_that_its_ancestors_saw(line, stated):
    training = training_after(*line)
    assert {name: training[name] for name in stated} == stated


@pytest.mark.parametrize(
    ("run", "prior", "shaping"),
    [
        ("run", "", ""),
        ("run-1-a2c", "firing habits", "win=1 + hit=-2 + opponent_hit=0.3 + kill=0.01 + caution + thrift"),
        ("run-2", "reflex's weights", "alive=0 + hit=-2 + caution"),
    ],
)
def test_a_stored_policy_states_the_help_that_its_settings_gave_it(run, prior, shaping):
    training = training_in(read_policy(STORED_RUN.with_name(run) / "best.safetensors"))
    assert (training.prior, training.shaping, training.complete) == (prior, shaping, True)
