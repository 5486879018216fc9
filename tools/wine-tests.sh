#!/bin/sh
# Run the tests on Windows CPython under Wine. Arguments go to pytest.
#
#   apt-get install wine wine64 binutils-mingw-w64-x86-64    # and micromamba, for Python itself
#   tools/wine-tests.sh [tests/text …]
#
# The first run builds an installation in WINE_LAB. Wine is not Windows: it has neither its file locks and
# permissions nor its console, so the terminal face is left out. Tests that need POSIX skip themselves.
set -eu
cd "$(dirname "$0")/.."
lab=${WINE_LAB:-$HOME/.cache/shannon-lab-wine}
export WINEPREFIX="$lab/prefix" WINEDEBUG=-all PYTHONDONTWRITEBYTECODE= PYTHONPYCACHEPREFIX="$lab/bytecode"
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree=;mshtml=" # numpy needs Microsoft's own C runtime.

[ -e "$lab/python/python.exe" ] ||
    micromamba create -y -q -p "$lab/python" -c conda-forge --platform win-64 python=3.11

if ! cmp -s pyproject.toml "$lab/pyproject.toml"; then
    # pip judges platform markers by this machine, so uvloop is left out and colorama named by hand.
    python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' |
        grep -v '^uvloop' >"$lab/requirements.txt"
    python3 -m pip install -q --upgrade --no-compile --target "$lab/python/Lib/site-packages" \
        --platform win_amd64 --python-version 3.11 --only-binary=:all: \
        -r "$lab/requirements.txt" colorama tzdata axe-playwright-python httpx hypothesis pandas playwright pyte pytest pytest-asyncio
    python3 -m pip install -q --upgrade --no-deps --target "$lab/python/Lib/site-packages" .
    cp pyproject.toml "$lab"
fi

system="$WINEPREFIX/drive_c/windows/system32"
if [ ! -e "$system/bcryptprimitives.dll" ]; then
    wine winecfg -v win10
    # Wheels built with Rust take their random numbers from a library that Wine 8 lacks.
    printf 'EXPORTS\nProcessPrng=advapi32.SystemFunction036\n' >"$lab/bcryptprimitives.def"
    x86_64-w64-mingw32-ld -shared -e 0 -o "$system/bcryptprimitives.dll" "$lab/bcryptprimitives.def"
fi

[ $# -gt 0 ] || set -- tests --ignore=tests/tui
# Under Wine, Python starts only if its standard streams are pipes or a console.
: | WINEPATH="$lab/python/Library/bin" wine "$lab/python/python.exe" -m pytest -p no:cacheprovider "$@" 2>&1 |
    tee "$lab/last-run.txt"
tail -n 1 "$lab/last-run.txt" | grep ' passed' | grep -qv 'failed\|error'
