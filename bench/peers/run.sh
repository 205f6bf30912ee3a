#!/bin/sh
# Builds the peers, checks every result, and times everything in turns in one process.
# Its arguments are the runner's flags; -h lists them.
set -eu

here=$(dirname "$(realpath "$0")")
"$here/build.sh" "$here/build"
# The twins that are not committed: those of the workloads, and of the loops without their marks.
sed -e 's/^package kernels$/package twins/' -e '/^[[:space:]]*\/\/lanes:simd/d' "$here/../kernels/loops.go" >"$here/twins/unmarked.go"
go build -C "$here/../.." -o "$here/build/lanes" ./cmd/lanes
(cd "$here/twins" && ../build/lanes gen)
# Go's own simd package is a peer, and one process has one toolchain.
if GOTOOLCHAIN=${PEERS_GO:=go1.27.3} GOEXPERIMENT=simd go list -C "$here" simd/archsimd >/dev/null; then
    export GOTOOLCHAIN="$PEERS_GO" GOEXPERIMENT=simd
else
    echo "leaving out the peer go-simd: it needs Go 1.27, which \"GOTOOLCHAIN=go1.27.3 go version\" downloads" >&2
fi
# Without the alignment, unrelated edits move the plain Go loops and change their times up to twofold.
go build -C "$here" -tags generated -ldflags=-funcalign=64 -o build/peers .
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
exec "$here/build/peers" -peers "$here/build" -chart "$here/build/chart.svg" "$@"
