#!/usr/bin/env bash
# Another name for `queens spread`, which counts on machines that share no disk:
#
#     spread.sh N|verify K DIR HOSTS [OPTION...]
#
# QUEENS        the program, if it is not on the PATH
# PARALLEL_SSH  the ssh command, with any options
set -euo pipefail

queens=$(command -v "${QUEENS:-queens}") ||
    { echo "error: cannot find queens: put it on the PATH, or set QUEENS" >&2 && exit 2; }
exec "$queens" spread "${@:5}" -- "${@:1:4}"
