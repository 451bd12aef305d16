import pygame

from danmaku_agents.lua.script import LIMITS
from tests.agents.lua.helpers import play

SOURCE = (
    "frame = -1 function main() frame = frame + 1 if frame > 0 then saveSnapshot() saveSnapshot() end end"
)


def test_snapshots_are_saved_once_turned_on_and_up_to_a_limit(tmp_path, monkeypatch):
    monkeypatch.setitem(LIMITS, "snapshots", 2)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DANMAKU_LUA_SNAPSHOTS", raising=False)
    play(tmp_path, SOURCE, frames=5)
    assert [file.name for file in tmp_path.iterdir()] == ["main.lua"]
    monkeypatch.setenv("DANMAKU_LUA_SNAPSHOTS", "shots")
    play(tmp_path, SOURCE, frames=5)
    files = sorted((tmp_path / "shots").iterdir())
    assert [file.name for file in files] == ["main-seed0-frame1.png", "main-seed0-frame2.png"]
    assert pygame.surfarray.array3d(pygame.image.load(files[0])).std() > 0
