import json
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from danmaku_agents import controller
from danmaku_agents.evaluation import Workers, bench, league, load_results, play_episodes, rate
from danmaku_agents.evaluation.settings import Settings
from danmaku_agents.evaluation.workers.jobs import Job, share_out
from danmaku_agents.evaluation.workers.pool import _START
from danmaku_agents.loading.source import Packed
from danmaku_agents.loading.sources import source_of
from danmaku_env import DanmakuError
from tests.agents.evaluation.helpers import no_processes_fixture, timings, write_user_agents  # noqa: F401
from tests.platforms import needs_posix

OPEN = {"map": "open"}


@pytest.fixture
def stall_flag(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield write_user_agents(tmp_path)
    for module in ("sample", "sample_keys"):
        sys.modules.pop(module, None)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def rows(results):
    return [(row.agent, row.seed, row.frames, row.outcome, row.keys_digest) for row in results.episodes]


def rows_from_this_process(agents, seeds, keywords=OPEN):
    return [
        (agent, each.seed, each.frames, each.outcome, each.keys_digest)
        for agent in agents
        for each in play_episodes("pursuit", controller(agent, "pursuit"), seeds, keywords=keywords)
    ]


@needs_posix("signal that tells a killed worker from a crashed one")
def test_two_jobs_give_the_rows_of_one_process_though_one_is_killed(stall_flag):
    agents = ["random", "sample:KilledOnce"]
    results = bench(agents, "pursuit", episodes=70, seed=5, keywords=OPEN, workers=Workers(jobs=2))
    assert Path("killed").exists()
    assert rows(results) == rows_from_this_process(agents, range(5, 75))


def test_agents_that_raise_hang_or_crash_fail_alone_with_one_job(stall_flag):
    agents = ["sample:Chatty", "sample:Raises", "sample:Hangs", "random", "sample:Crashes"]
    results = bench(
        agents, "pursuit", episodes=4, keywords=OPEN, workers=Workers(jobs=1, timeout=1), out="r.json"
    )
    assert results.failures.pop("sample:Raises").startswith("KeyError: 'lost' (sample.py, line ")
    assert results.failures == {
        "sample:Hangs": "gave no answer within the timeout of 1 s",
        "sample:Crashes": "crashed its worker process (exit status 7)",
    }
    assert not json.loads(Path("r.json").read_text())["complete"]
    finished = [row for row in rows(load_results("r.json")) if row[0] in results.entrants]
    assert finished == rows_from_this_process(["sample:Chatty", "random"], range(4))


def test_a_league_blames_the_seat_that_failed(stall_flag):
    agents = ["sample:Steady", "sample:FailsInSecondSeat", "sample:BadKeys", "random"]
    results = league(agents, episodes=2, keywords={"max_frames": 20}, workers=Workers(jobs=1))
    assert set(results.failures) == {"sample:FailsInSecondSeat", "sample:BadKeys"}
    assert "outside 0..255" in results.failures["sample:BadKeys"]
    assert [each.against for each in rate(results)] == [{"random": (0, 4, 0)}, {"sample:Steady": (0, 4, 0)}]


@needs_posix("SIGINT for a single child")
def test_an_interrupted_run_keeps_its_episodes_and_goes_on(stall_flag):
    agents = ["sample:Stalls", "random"]
    stall_flag.touch()
    options = ["--env", "pursuit", "--map", "open", "--episodes", "6", "--jobs", "1", "--out", "r.json"]
    with subprocess.Popen(
        [sys.executable, "-m", "danmaku_cli", "bench", *agents, *options],
        stderr=subprocess.PIPE,
        # A shell's background job ignores the signal, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        wait_for(lambda: stall_flag.with_suffix(".stalled").exists() and not stall_flag.exists())
        wait_for(lambda: len(load_results("r.json").episodes) == 6)
        run.send_signal(signal.SIGINT)
        message = run.communicate(timeout=50)[1].decode()
    assert run.returncode == 130 and "run the same again" in message and "Traceback" not in message
    before = load_results("r.json")
    assert before.missing() == {("", "sample:Stalls", None): list(range(6))} and not before.failures
    results = bench(agents, "pursuit", episodes=6, keywords=OPEN, workers=Workers(jobs=1), out="r.json")
    assert rows(results) == rows_from_this_process(agents, range(6))
    assert timings(results, "random") == timings(before, "random")


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as started:
        yield started


@needs_posix("signal that tells a killed worker from a crashed one")
def test_a_cluster_gives_the_same_rows_from_carried_files_though_a_worker_is_killed(cluster, stall_flag):
    Path("own.map").write_text("p...\n....\n...e\n")
    agents, keywords = ["random", "sample:Stalls"], {"map": "own.map"}
    stall_flag.touch()
    with ThreadPoolExecutor() as threads:
        workers = Workers(cluster=cluster.scheduler_address)
        run = threads.submit(bench, agents, "pursuit", episodes=12, keywords=keywords, workers=workers)
        wait_for(lambda: run.done() or not stall_flag.exists())
        worker, module = stall_flag.with_suffix(".stalled").read_text().split(maxsplit=1)
        assert int(worker) in [nanny.pid for nanny in cluster.workers.values()]
        os.kill(int(worker), signal.SIGKILL)
        results = run.result()
    assert Path(module).parent != Path.cwd()
    assert rows(results) == rows_from_this_process(agents, range(12), keywords)


def test_an_unreachable_scheduler_gets_one_line_and_no_file(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("danmaku_agents.evaluation.workers.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(DanmakuError, match=f"cannot reach a Dask scheduler at {address}"):
            bench(["idle"], "pursuit", workers=Workers(cluster=address), out=tmp_path / "r.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("address", ["foo://127.0.0.1:1", "127.0.0.1:x", "127.0.0.1:99999"])
def test_a_malformed_address_gets_one_line(address):
    pytest.importorskip("distributed")
    with pytest.raises(DanmakuError, match="not a scheduler's address"):
        bench(["idle"], "pursuit", workers=Workers(cluster=address))


def test_overwrite_keeps_the_file_if_no_agent_can_play(stall_flag, no_processes):
    Path("r.json").write_text("kept")
    results = bench(["sample:BadKeys"], "pursuit", episodes=2, workers=1, out="r.json", overwrite=True)
    assert list(results.failures) == ["sample:BadKeys"] and Path("r.json").read_text() == "kept"


def test_a_class_in_a_list_goes_by_its_module_and_name_and_plays_as_it_is_now(stall_flag):
    steady = type(controller("sample:Steady")().inner)
    as_in_its_file = rows_from_this_process(["sample:Steady"], range(2))
    sys.modules["sample"].WORD = 0x80
    results = bench([steady], "pursuit", episodes=2, keywords=OPEN, workers=1)
    assert rows(results) == rows_from_this_process(["sample:Steady"], range(2)) != as_in_its_file


def test_a_busy_worker_ends_and_tidies_up_when_its_parent_is_gone(stall_flag, tmp_path):
    (tmp_path / "scratch").mkdir()
    Path("waits.py").write_text("import time\nprint('waiting', flush=True)\ntime.sleep(600)")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", _START, tmp_path / "scratch"], **pipes) as worker:
        settings = Settings("bench", "pursuit", {}, {"a": ["a"]}, None, 0, 1)
        pickle.dump(Job("", settings, (Packed(source_of("waits:Agent")),), (0,), 1, 30), worker.stdin)
        worker.stdin.flush()
        assert any(line.strip() == b"waiting" for line in worker.stderr)
        worker.stdin.close()  # as the system does for a process that dies
        assert worker.wait(60) == 1
    assert not (tmp_path / "scratch").exists()


@pytest.mark.parametrize(
    ("agents", "episodes", "workers", "sizes"),
    [
        (3, 20, 2, [20] * 3),
        (1, 20, 2, [10] * 2),
        (2, 64, 2, [32] * 4),
        (1, 600, 2, [150] * 4),
        (1, 2, 8, [1, 1]),
    ],
)
def test_work_is_cut_no_smaller_than_the_workers_need(agents, episodes, workers, sizes):
    missing = {(str(agent), None): list(range(episodes)) for agent in range(agents)}
    shares = share_out(missing, workers)
    assert [len(seeds) for _, seeds in shares] == sizes
    assert [seed for pairing, seeds in shares if pairing[0] == "0" for seed in seeds] == list(range(episodes))
