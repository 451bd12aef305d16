import pytest

from tests.platforms import needs_posix
from tests.processes import python

ENTRY = """
from danmaku_env.compiler.jit import entry_point
from danmaku_toy.helper import value

@entry_point
def run():
    return value()
"""
HELPER = "from danmaku_env.compiler.jit import compiled\n@compiled\ndef value():\n    return {}\n"


@pytest.fixture
def toy(tmp_path):
    package = tmp_path / "danmaku_toy"
    package.mkdir()
    (package / "entry.py").write_text(ENTRY)
    (package / "helper.py").write_text(HELPER.format(1))
    return package


def run(toy, first="", **variables):
    code = f"{first}\nfrom danmaku_toy.entry import run; print(run())"
    result = python("-B", "-c", code, cwd=toy.parent, **{"NUMBA_CACHE_DIR": ""} | variables)
    return int(result.stdout), "compiling" in result.stderr


def test_the_cache_serves_until_a_helper_in_another_file_is_edited(toy):
    assert [run(toy), run(toy)] == [(1, True), (1, False)]
    (toy / "helper.py").write_text(HELPER.format(22))
    assert run(toy) == (22, True)
    assert len(list(toy.rglob("*.nbc"))) == 1


def test_it_runs_with_nowhere_to_write(toy):
    # A file where a folder should be stops every user, root included.
    blocker = toy / "__pycache__"
    blocker.touch()
    assert run(toy, HOME=str(blocker), XDG_CACHE_HOME=str(blocker)) == (1, True)
    assert not list(toy.parent.rglob("*.nbc"))


def test_a_damaged_file_is_compiled_again_and_replaced(toy):
    run(toy)
    (file,) = toy.rglob("*.nbc")
    whole = file.read_bytes()
    for damaged in (b"", whole[: len(whole) // 2], whole[:500] + bytes(512) + whole[1012:]):
        file.write_bytes(damaged)
        assert run(toy) == (1, True)
    assert run(toy) == (1, False)


@needs_posix("limit on the size of files")
def test_a_full_disk_costs_only_the_compile(toy):
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert run(toy, no_room) == (1, True)
    assert not list((toy / "__pycache__").iterdir())


OVERRIDABLE = """
from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.overriding import overridable
from danmaku_env.compiler.records import Record, new_records

class Plain(Record):
    x: int

class Special(Plain):
    y: int

@overridable
def value(record: Plain):
    return 100

@entry_point
def total(plain, special):
    return value(plain[0]) + value(special[0])
"""
OVERRIDE = """
from danmaku_env.compiler.overriding import overrides
from danmaku_toy.helper import Plain, Special, new_records, total, value

@overrides(value)
def _own(record: Special):
    return {}

def run():
    return total(new_records(Plain, 1), new_records(Special, 1))
"""


def test_an_edit_to_an_override_is_noticed_though_the_entry_point_does_not_import_it(toy):
    (toy / "helper.py").write_text(OVERRIDABLE)
    for number in (1, 22):
        (toy / "entry.py").write_text(OVERRIDE.format(number))
        assert run(toy) == (100 + number, True)


def test_importing_and_compiling_leave_numba_as_it_was(toy):
    code = """
import sys, numba
numba.njit(lambda: 0)()
def members():
    modules = [each for name, each in list(sys.modules.items()) if name.startswith(("numba", "llvmlite"))]
    classes = [each for module in modules for each in vars(module).values() if isinstance(each, type)]
    members = {(id(owner), name): each for owner in modules + classes for name, each in vars(owner).items()}
    return {key: each for key, each in members.items() if callable(each)}
before = members()
import danmaku_env.barrage.game, danmaku_env.duel.game
from danmaku_toy.entry import run
run()
after = members()
print([name for (owner, name), each in before.items() if after[owner, name] is not each])
"""
    result = python("-B", "-c", code, cwd=toy.parent, NUMBA_CACHE_DIR="")
    assert (result.stdout.strip(), "compiling" in result.stderr) == ("[]", True)
