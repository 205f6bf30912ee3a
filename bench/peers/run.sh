#!/bin/sh
# Builds the peers, checks every result, and times everything in turns in one process.
# Its arguments are the runner's flags; -h lists them.
set -eu

here=$(dirname "$(realpath "$0")")
"$here/build.sh" "$here/build"
# Without the alignment, unrelated edits move the plain Go loops and change their times up to twofold.
go build -C "$here" -ldflags=-funcalign=64 -o build/peers .
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
exec "$here/build/peers" -peers "$here/build" "$@"
