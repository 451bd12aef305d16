#!/usr/bin/env bash
# Runs the tests on the oldest versions that pyproject.toml allows, in an environment of their own.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
venv=$PWD/.venv/oldest
[[ -x $venv/bin/pip ]] || "${PYTHON:-python3}" -m venv "$venv"
grep -oE '"[a-z0-9-]+>=[0-9.]+' pyproject.toml | sed 's/"//; s/>=/==/' >"$venv/floors.txt"
"$venv/bin/pip" install --quiet --constraint "$venv/floors.txt" torch==2.13.0 --editable ".[test]"
PATH="$venv/bin:$PATH" pytest --numprocesses auto --maxprocesses 4 --dist worksteal "$@"
