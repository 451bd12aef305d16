"""The speed benchmark and the soak behind `danmaku speed`."""
