#!/usr/bin/env bash
# Installs on first use, then runs every check. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/setup.sh
set_up dev "$PWD"
export PATH="$PWD/.venv/bin:$PATH"

# Compile the shooter meanwhile, once, and not in each of pytest's workers.
python -c 'import danmaku_env; danmaku_env.make_game("versus").advance([[0, 0]])' &
ruff check .
ruff format --check .
mypy
lint-imports
wait $!
pytest --numprocesses auto --maxprocesses 4 --dist worksteal "$@"
