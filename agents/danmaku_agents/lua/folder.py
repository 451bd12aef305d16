"""The one folder that a script may read and write."""

import codecs
import os
import re
import stat
from dataclasses import dataclass
from pathlib import Path

from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import read_bytes

MAX_SOURCE_BYTES = 4 * 2**20

BARE_NAME = re.compile(r"[A-Za-z0-9_-]+\.[A-Za-z0-9]+")  # all that ka_ai_duka opens
_ESCAPE = b"\x1b"  # Lua takes whatever begins with it for bytecode


def check_bare(given: bytes) -> str:
    name = given.decode(errors="backslashreplace")
    if not BARE_NAME.fullmatch(name):
        raise DanmakuError(f"{name}: a script may use only a bare name in its own folder, such as log.txt")
    return name


@dataclass(frozen=True)
class Folder:
    """Every refusal starts with the file's name, and none shows the script where the folder is."""

    path: Path  # absolute, with no link in it

    def source(self, name: str) -> bytes:
        """Lua source as it was saved, less a byte-order mark."""
        file = self._file(name)
        try:
            source = read_bytes(file, MAX_SOURCE_BYTES).removeprefix(codecs.BOM_UTF8)
        except DanmakuError as error:
            raise DanmakuError(name + str(error).removeprefix(str(file))) from error
        if source.startswith(_ESCAPE + b"Lua"):
            raise DanmakuError(f"{name}: compiled Lua is not loaded; use the source")
        if source.startswith(_ESCAPE):
            raise DanmakuError(f"{name}: begins with an escape character, as text with colour codes does")
        if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise DanmakuError(f"{name}: Lua cannot read UTF-16; save it as UTF-8 or Shift-JIS")
        # Lua skips a first line such as #!/usr/bin/lua only when it opens the file itself.
        return b"--" + source if source.startswith(b"#") else source

    def data_path(self, name: str) -> Path:
        """Where `io.open` finds or makes this file."""
        return self._file(name, allow_hard_link=False)

    def _file(self, name: str, allow_hard_link: bool = True) -> Path:
        # Source may be hard-linked, since installers such as uv link every file of a package.
        try:
            file = Path(os.path.realpath(self.path / self._spelling(name)))
            if file.parent != self.path:
                raise DanmakuError(f"{name}: a link that leads out of the script's folder")
            status = file.lstat() if os.path.lexists(file) else None
        except OSError as error:
            raise DanmakuError(f"{name}: {error.strerror}") from error
        if status and not stat.S_ISREG(status.st_mode):
            raise DanmakuError(f"{name}: not a plain file")
        if status and status.st_nlink > 1 and not allow_hard_link:
            raise DanmakuError(f"{name}: a hard link, which may lead out of the script's folder")
        return file

    def _spelling(self, name: str) -> str:
        """Scripts come from Windows, where Utils.lua finds utils.lua."""
        if os.path.lexists(self.path / name):
            return name
        alike = (file.name for file in self.path.iterdir() if file.name.lower() == name.lower())
        return min(alike, default=name)
