"""Pictures, the window and videos. Only the modules that draw import pygame."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
