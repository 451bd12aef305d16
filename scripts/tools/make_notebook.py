"""Makes examples/tutorial.ipynb from docs/tutorial.md: python scripts/tools/make_notebook.py"""

import json
import re
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
PAGE, NOTEBOOK = ROOT / "docs" / "tutorial.md", ROOT / "examples" / "tutorial.ipynb"
_PLAIN = "```python\n# A notebook cannot redraw the commands' progress bars.\n%env TTY_COMPATIBLE=0\n```\n"
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def notebook_of(page: str) -> str:
    """Python and `danmaku` commands become cells, and the outputs that the page quotes are left out."""
    page = re.sub(r"```text\n.*?```\n", "", page, flags=re.DOTALL).replace("\n## ", f"\n{_PLAIN}## ", 1)
    cells: list[dict[str, Any]] = []
    for index, part in enumerate(re.split(r"```(?:python\n|sh\n(?=danmaku))(.*?)```", page, flags=re.DOTALL)):
        if index % 2:
            text = re.sub(r"^danmaku", "!danmaku", re.sub(r"\A# (\S+\.py)", r"%%writefile \1", part))
            cell: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
        else:
            text, cell = re.sub(r"\]\((?!http)", "](../docs/", part), {"cell_type": "markdown"}
        if text.strip():
            cells.append({**cell, "metadata": {}, "source": text.strip().splitlines(keepends=True)})
    notebook = {"cells": cells, "metadata": {"kernelspec": _KERNEL}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1) + "\n"


if __name__ == "__main__":
    NOTEBOOK.write_text(notebook_of(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
