"""Recordings: a game's settings, its seed and every seat's key words, which replay exactly."""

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
