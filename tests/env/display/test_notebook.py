import base64
import dataclasses
import io
import re
import sys

import imageio_ffmpeg
import pytest
from PIL import Image

from danmaku_env.barrage import Level
from tests.env.recording.helpers import short_recording

NAME = '<script>alert("$x$")</script>'


def test_a_recording_shows_as_a_video(tmp_path):
    page = short_recording("barrage", max_frames=8)._repr_html_()
    (tmp_path / "a.mp4").write_bytes(base64.b64decode(re.search(r'video/mp4;base64,(.*?)"', page)[1]))
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "a.mp4")[0] == 9


def test_without_the_video_extra_it_shows_its_last_frame_and_names_stay_text(monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    page = dataclasses.replace(short_recording("pursuit"), players=((0, (NAME, "b", "c")),))._repr_html_()
    assert "<img" in page and "video extra" in page
    assert "<script" not in page and "&lt;script&gt;" in page


@pytest.mark.parametrize("change", [{"number": 1}, {"pressure": 3}])
def test_a_level_shows_as_a_picture_of_its_bullets(change):
    level = Level.generate(0)
    fields = [
        Image.open(io.BytesIO(each._repr_png_())).crop((0, 0, 900, 270)).tobytes()
        for each in (level, level, Level(**{"number": 0, "pressure": 1} | change))
    ]
    assert fields[0] == fields[1] != fields[2]
