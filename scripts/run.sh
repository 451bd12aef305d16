#!/usr/bin/env bash
# Installs on first use, then runs `danmaku ARGS`, by default the demo on Barrage.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/scripts/setup.sh"
set_up all "$root"
(($#)) || set -- demo --env barrage --minutes 1 --episodes 128
exec "$root/.venv/bin/danmaku" "$@"
