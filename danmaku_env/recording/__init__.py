"""Recordings: a game's settings, its seed and every seat's key words, which replay exactly.

record_episode(lineup, seed).save("episode.dmk")    # play a batch of one to its end

recorder = Recorder(lineup, match)                  # or follow one match of a batch, from its reset
while game.playing.any():
    game.advance(lineup.keys())
    recorder.capture()
recorder.recording().save("episode.dmk")

verify(Recording.load("episode.dmk"))               # raises ReplayMismatchError if it plays differently
"""

from danmaku_env.recording.format import SUFFIX, Recording
from danmaku_env.recording.recorder import Recorder, record_episode
from danmaku_env.recording.verification import ReplayMismatchError, verify
from danmaku_env.recording.wrapper import RecordEpisodes

__all__ = [
    "SUFFIX",
    "RecordEpisodes",
    "Recorder",
    "Recording",
    "ReplayMismatchError",
    "record_episode",
    "verify",
]
