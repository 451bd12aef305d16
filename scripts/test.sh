#!/usr/bin/env bash
# Installs on first use, then runs every check. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/setup.sh
# Most of torch is never imported. What is gets its bytecode on first use, and keeps it for every later process.
unset PYTHONDONTWRITEBYTECODE
set_up core "$PWD" --no-compile
# The games compile on one core while the other installs and checks.
.venv/bin/python -m tests.warm_up versus barrage pursuit &
warming_up=$!
set_up dev "$PWD" --no-compile
export PATH="$PWD/.venv/bin:$PATH"

ruff check .
ruff format --check .
mypy
lint-imports
wait $warming_up
pytest --numprocesses auto --maxprocesses 4 --dist worksteal "$@"
