"""The speed benchmark behind `danmaku speed`."""
