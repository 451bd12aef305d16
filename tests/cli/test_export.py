import sys

import pytest

from danmaku_cli.main import run


def test_overwrite_replaces_a_file(tmp_path, capsys):
    out = tmp_path / "main.lua"
    out.write_text("an earlier one")
    assert run(["export", "ppo-versus", "--out", str(out), "--overwrite"]) == 0
    assert "function main()" in out.read_text() and f"Wrote {out}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("policy", "name", "cause"),
    [
        ("ppo-barrage", "mine.onnx", "--overwrite"),
        ("ppo-barrage", "policy.pt", "must end in .onnx"),
        ("planner", "new.onnx", "name a shipped policy"),
        ("ppo-versus", "my ai.lua", "would not load"),
        ("ppo-barrage", "new.onnx", "needs the onnx extra"),
    ],
)
def test_a_refusal_names_its_reason_and_writes_nothing(tmp_path, capsys, monkeypatch, policy, name, cause):
    monkeypatch.setitem(sys.modules, "onnxscript", None)
    (tmp_path / "mine.onnx").write_text("mine")
    assert run(["export", policy, "--out", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
