from pathlib import Path

import numpy as np


class Reads:
    def __init__(self):
        self.word = int(Path("word.txt").read_text())

    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        return np.full(len(view.frames), self.word, dtype=np.uint8)
