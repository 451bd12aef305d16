"""Files as people save them, and files with mistakes."""

import random

import numpy as np
import pytest

from danmaku_env import DanmakuError
from danmaku_env.barrage.generator.markup import absolute, element, fire, repeat, wait
from danmaku_env.bulletml.assembler import assemble
from danmaku_env.bulletml.document import SIZE_LIMIT, parse_document
from tests.env.bulletml.helpers import RandomPattern, document, headings

CLEAN = """<bulletml type="vertical">
<action label="top"><fireRef label="弾"><param>30 + 15</param></fireRef></action>
<fire label="弾"><direction type="absolute">$1</direction><bullet/></fire>
</bulletml>"""
DOCTYPE = '<!DOCTYPE bulletml SYSTEM "missing/bulletml.dtd">\n'
SAVED = {
    "doctype": f'<?xml version="1.0" ?>\n{DOCTYPE}{CLEAN}'.encode(),
    "namespace": CLEAN.replace("<bulletml", '<bulletml xmlns="urn:bulletml" name="mine"').encode(),
    "prefix": CLEAN.replace("<", "<b:")
    .replace("<b:/", "</b:")
    .replace(' type="v', ' xmlns:b="urn:b" type="v')
    .encode(),
    "comments": CLEAN.replace("30 +", "30 <!-- 度 -->\n+").replace("<fire ", "<!-- x --><fire ").encode(),
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "shift-jis": f'<?xml version="1.0" encoding="Shift_JIS"?>{CLEAN}'.encode("shift_jis"),
    "shift-jis namespace": f'<?xml version="1.0" encoding="Shift_JIS"?>{CLEAN}'.replace(
        "<bulletml", '<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml"'
    ).encode("shift_jis"),
    **{
        f"windows' {name}": f'<?xml version="1.0" encoding="{name}"?><!-- ① -->{CLEAN}'.encode("cp932")
        for name in ("Shift_JIS", "Windows-31J")
    },
    **{
        name: f'<?xml version="1.0" encoding="{name}"?>{CLEAN}'.encode(codec)
        for name, codec in [
            ("x-sjis", "cp932"),
            ("EUC-JP", "euc_jp"),
            ("GB2312", "gbk"),
            ("Windows-31J", "utf-8-sig"),
            ("utf-16", "utf-8"),
        ]
    },
    "scale": CLEAN.replace("<bullet/>", '<bullet scale="3"><scale>2</scale></bullet>').encode(),
    "looks as attributes": CLEAN.replace("<bullet/>", '<bullet color="red" sprite="2"/>').encode(),
    "looks": CLEAN.replace("<bullet/>", '<bullet><sprite>2</sprite> <color r="1"><red/></color></bullet>')
    .replace("<fireRef", "<appearance>big</appearance><fireRef")
    .encode(),
    "wide space": CLEAN.replace("\n", "\n\u3000").encode(),
    "entity": f'<!DOCTYPE bulletml [<!ENTITY n "30">]>{CLEAN.replace("30", "&n;")}'.encode(),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(run, content):
    assert headings(run(content), 0) == [[45, 1]]
    text = parse_document("mine", content).as_text()
    assert headings(run(text), 0) == [[45, 1]]
    assert text == parse_document("clean", CLEAN.encode()).as_text()


def test_no_outside_entity_or_dtd_is_read(run, tmp_path):
    (tmp_path / "number.txt").write_text("30")
    (tmp_path / "own.dtd").write_text('<!ENTITY n "30">')
    for doctype in (
        f'[<!ENTITY n SYSTEM "{(tmp_path / "number.txt").as_uri()}">]',
        f'SYSTEM "{(tmp_path / "own.dtd").as_uri()}"',
    ):
        with pytest.raises(DanmakuError, match=r"mine\.xml.*'n'"):
            run(f"<!DOCTYPE bulletml {doctype}>{CLEAN.replace('30', '&n;')}")


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2+3*4", 14),
        ("(2+3)*4", 20),
        ("20-5-3", 12),
        ("60/5/3", 4),
        ("-2*-3", 6),
        ("+.5e1", 5),
        ("-(1-9)", 8),
        ("090", 90),
    ],
)
def test_arithmetic(run, expression, value):
    assert headings(run(document(fire(absolute(expression), 1))), 0) == [[value, 1]]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ('<actionRef label="tpo"/>', "unknown action label 'tpo'; did you mean 'top'"),
        ('<fireRef label="f"/>', "unknown fire label 'f'"),
        ("<actionRef/>", "needs a label"),
        (wait("1+"), "ends where a number should stand"),
        (wait(""), "ends where a number should stand"),
        (wait("(1"), "never closed"),
        (wait("1)"), "closes nothing"),
        (wait("1,5"), "',' stands where"),
        (wait("1 2"), "'2' stands where"),
        (wait("$rnak"), "is not a number"),
        (wait("$10"), "is not a number"),
        (wait("__import__('os')"), "is not a number"),
        (wait("2/0"), "divides by zero"),
        (wait("(" * 40 + "1" + ")" * 40), "limit of 32"),
        ("<fire/>", "takes one <bullet> or <bulletRef>"),
        ("<changeSpeed><speed>1</speed></changeSpeed>", "takes one <term>"),
        ("<Wait>1</Wait>", "<Wait> cannot stand in <action>"),
        ("<fire><bullet><gravity>1</gravity></bullet></fire>", "<gravity> cannot stand in <bullet>"),
        ("<sprite><wait>1</wait></sprite>", "<sprite> cannot stand in <action>"),
        ("<repeat><times>2</times></repeat>", "and then what to repeat"),
        ("<repeat><action/><times>2</times><action/></repeat>", "and then what to repeat"),
        ("<wait>&n;</wait>", "not valid XML"),
        ("<x:wait>1</x:wait>", "not valid XML"),
        ("<fire>3<bullet/></fire>", "stray text '3'"),
        (fire(("absolut", 1), 1), "did you mean 'absolute'"),
        ('<wait kind="x">1</wait>', "no attribute 'kind'"),
        ("<action>" * 120 + "</action>" * 120, "limit of 100"),
        ("<wait>1</wiat>", "not valid XML"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(run, mistake, message):
    with pytest.raises(DanmakuError, match=r"mine\.xml.*line 3") as error:
        run(document(f"\n\n{mistake}\n"))
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "not valid XML"),
        (CLEAN[:-3], "not valid XML"),
        (CLEAN + CLEAN, "not valid XML"),
        (f'<?xml version="1.0" encoding="klingon"?>{CLEAN}', "unknown encoding 'klingon'"),
        (f'<?xml version="1.0" encoding="ascii"?>{CLEAN}', "line 2: not valid XML: not the ascii"),
        ("<html/>", "not BulletML"),
        ("<bulletml/>", "nothing would run"),
        (document("", *[element("action", label="top2")] * 16), "limit of 16"),
        (document(" " * SIZE_LIMIT), "larger than the limit"),
        (document("", element("action", wait("x"), label="unused")), "bad expression"),
    ],
    ids=lambda value: value[:20],
)
def test_files_that_cannot_run_are_refused(run, content, message):
    with pytest.raises(DanmakuError, match=message):
        run(content)


def test_a_repeat_runs_all_that_follows_its_times(run):
    steps = fire(absolute(0), 1), element("action", wait(2), fire(absolute(90), 2)), wait(1)
    loose = run(document(element("repeat", element("times", 3), *steps)))
    assert [frame.tolist() for frame in loose] == [
        frame.tolist() for frame in run(document(repeat(3, *steps)))
    ]
    assert len(loose[-1]) == 6


def test_a_label_defined_twice_is_named_with_both_lines(run, caplog):
    twice = "\n<bullet label='b'/>", "\n<bullet label='b'><speed>2</speed></bullet>"
    both_lines = "mine.xml, line 3: bullet label 'b' is also defined on line 2"
    with pytest.raises(DanmakuError, match=both_lines):
        run(document("<fire><bulletRef label='b'/></fire>", *twice))
    assert len(run(document(fire(absolute(0), 1), *twice))[0]) == 1 and both_lines in caplog.text


@pytest.mark.filterwarnings("ignore:.*dropped")
def test_a_damaged_file_runs_or_is_refused(run):
    rng, ran = random.Random(0), 0
    for seed in range(150):
        text = RandomPattern(seed % 10).text()
        place = rng.choice([index for index, letter in enumerate(text) if letter in "0123456789$<"])
        text = text[:place] + rng.choice(["", "9e99", "-", "0", "/0*", "<vanish/>", "\0"]) + text[place + 1 :]
        try:
            assemble([parse_document("mine", text.encode())])
        except DanmakuError as error:
            assert str(error).startswith("mine") and "\n" not in str(error)
        else:
            ran += 1
            assert all(np.isfinite(frame).all() for frame in run(text, 30))
    assert 20 < ran < 140
