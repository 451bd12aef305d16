# Sourced by run.sh and test.sh: makes .venv and installs the given extra, unless that is done already.
# The extra `core` stands for none, and has no torch. Arguments after the extra and the root go to pip.
set_up() {
    local extra=$1 root=$2 stamp wanted
    stamp="$root/.venv/installed-$extra"
    wanted=$(cat "$root/pyproject.toml" "$root/scripts/constraints.txt" <(echo "$root") | cksum)
    if [[ -f $stamp && $(<"$stamp") == "$wanted" ]]; then
        return
    fi
    local python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "danmaku-env needs Python 3.11 or newer; set PYTHON to one." >&2
        exit 2
    fi
    echo "Installing danmaku-env[$extra] into $root/.venv ..." >&2
    [[ -x $root/.venv/bin/pip ]] || "$python" -m venv "$root/.venv"
    local packages=(torch==2.13.0 --editable "$root[$extra]")
    [[ $extra != core ]] || packages=(--editable "$root")
    "$root/.venv/bin/python" -m pip install --quiet "${@:3}" --constraint "$root/scripts/constraints.txt" \
        "${packages[@]}" >&2
    echo "$wanted" >"$stamp"
}
