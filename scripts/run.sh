#!/usr/bin/env bash
# Installs on first use, then runs `danmaku ARGS`, by default `danmaku demo`.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/scripts/setup.sh"
set_up all "$root"
exec "$root/.venv/bin/danmaku" "${@:-demo}"
