#!/bin/sh
# Builds one shared object per peer, and one that probes the machine's ceilings, in OUTDIR.
# $ISPC, $CLANG and $GCC override the compilers, and $PEERS_MARCH the CPU that they build for.
set -eu
march=${PEERS_MARCH:-native}

[ $# -eq 1 ] || { echo "usage: $0 OUTDIR" >&2; exit 2; }

if [ "$(uname -sm)" != "Linux x86_64" ] || ! grep -qw avx2 /proc/cpuinfo; then
    echo "the peers need Linux on x86-64 with AVX2" >&2
    exit 1
fi

missing=
lacks() { missing="$missing
  $1"; }

# Prints the absolute path, which still holds after the cd below, of the first of some programs that exists.
locate() {
    for name; do
        if path=$(command -v "$name"); then realpath -s "$path"; return; fi
    done
    return 1
}
ispc=$(locate ${ISPC:-ispc "$HOME/ispc/bin/ispc"}) ||
    lacks 'ISPC ($ISPC): micromamba create -p "$HOME/ispc" -c conda-forge ispc'
clang=$(locate ${CLANG:-clang-19 clang}) || lacks 'clang ($CLANG): apt-get install clang-19'
if gcc=$(locate "${GCC:-gcc}"); then
    has() { echo "#include <$1>" | "$gcc" -E - >/dev/null 2>&1; }
    has cblas.h || lacks 'OpenBLAS: apt-get install libopenblas-dev'
    has CL/cl.h || lacks 'OpenCL headers: apt-get install ocl-icd-opencl-dev'
else
    lacks 'gcc ($GCC): apt-get install gcc'
fi
grep -qs pocl "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/* || lacks 'PoCL: apt-get install pocl-opencl-icd'
[ -z "$missing" ] || { echo "some peers are missing; to install them on Debian:$missing" >&2; exit 1; }

mkdir -p "$1/ceilings"
out=$(realpath "$1")
cd "$(dirname "$0")/native"

# Nothing is rebuilt while the CPU, the compilers and the sources stay the same.
stamp=$({ grep -m1 '^flags' /proc/cpuinfo; echo "$march"; "$ispc" --version; "$clang" --version; "$gcc" --version; cat ../build.sh ./*; } | cksum)
[ "$stamp" != "$(cat "$out/stamp" 2>/dev/null)" ] || exit 0
rm -f "$out/stamp" "$out"/*.so

# Linking is a separate step without -ffast-math, which would add a constructor
# that turns on flush-to-zero in the process that loads the object.
link() {
    name=$1
    shift
    "$gcc" -shared -Wl,-z,defs -o "$out/$name.so" "$out/$name.o" "$@"
    rm "$out/$name.o"
}

fast="-O3 -march=$march -ffast-math -fPIC -Wall"
"$clang" $fast -fveclib=libmvec -c kernels.c -o "$out/clang.o"
link clang -lmvec -lm
"$gcc" $fast -c kernels.c -o "$out/gcc.o"
link gcc -lmvec -lm

# Usage: build_ispc NAME TARGET. The workloads are built for lanes of 32 bits, with the faster and rougher maths library.
build_ispc() {
    flags="-O3 --pic --target=$2 $device --opt=fast-math --opt=disable-assertions"
    "$ispc" $flags kernels.ispc -o "$out/$1.o"
    case $2 in
    *-i32x*)
        "$ispc" $flags --math-lib=fast --wno-perf workloads.ispc -o "$out/workloads.o"
        link "$1" "$out/workloads.o"
        rm "$out/workloads.o"
        ;;
    *) link "$1" ;;
    esac
}

# ISPC has no "native" device: name this CPU, if ISPC knows it.
cpu=$("$gcc" -march="$march" -Q --help=target | awk '$1 == "-march=" { print $2 }')
device=
if "$ispc" --help | grep -qw -- "$cpu"; then device=--device=$cpu; fi
for target in i32x8 i32x16 i16x16 i8x32; do build_ispc "ispc-$target" "avx2-$target"; done

if "$gcc" -march="$march" -dM -E - </dev/null | grep -q __AVX512VL__; then
    # The C compilers prefer 256 bits on most such CPUs, so they also run with 512.
    "$clang" $fast -mprefer-vector-width=512 -fveclib=libmvec -c kernels.c -o "$out/clang-512.o"
    link clang-512 -lmvec -lm
    "$gcc" $fast -mprefer-vector-width=512 -c kernels.c -o "$out/gcc-512.o"
    link gcc-512 -lmvec -lm
    # An older gcc takes a Zen 4 for a Zen 3, for which ISPC writes no AVX-512.
    [ "$cpu" != znver3 ] || device=
    for target in i32x8 i32x16 i16x32 i8x64; do build_ispc "ispc-512-$target" "avx512skx-$target"; done
fi

"$gcc" -O2 -fPIC -Wall -c groups_host.c -o "$out/pocl.o"
link pocl -lOpenCL
"$gcc" -O2 -fPIC -Wall -c openblas.c -o "$out/openblas.o"
link openblas -lopenblas

"$gcc" -O2 -shared -fPIC -Wall ceilings.c -o "$out/ceilings/probes.so"
echo "$stamp" >"$out/stamp"
