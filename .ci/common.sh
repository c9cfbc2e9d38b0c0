# What the steps share.
# shellcheck shell=bash disable=SC2034

root=$PWD
python=$root/.venv/bin/python
jobs=$(getconf _NPROCESSORS_ONLN)

# Outside the checkout, so that nothing is found there by accident.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
release=$work/release
prefix=$work/prefix

# For a build that is there to test the system.  At -O1, GCC wrongly sees uninitialised variables.
quick_build=(CFLAGS='-O1 -Wno-maybe-uninitialized' --without-klu --disable-dependency-tracking)

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Show a command's output only if it fails.
quietly() {
    local log
    log=$(mktemp -p "$work")
    "$@" >"$log" 2>&1 || { tail -n 150 "$log"; fail "$*"; }
}

# refuses WORDS COMMAND...: the command must fail and say the words.
refuses() {
    local words=$1 output
    shift
    if output=$("$@" 2>&1); then fail "this should have been refused: $*"; fi
    grep -qF -- "$words" <<<"$output" || fail "no \"$words\" in: $output"
}

# Several steps compile the same sources with the same flags, each in a temporary folder.
use_compiler_cache() {
    export PATH=/usr/lib/ccache:$PATH CCACHE_DIR=${CCACHE_DIR:-$work/ccache}
    export CCACHE_BASEDIR=${TMPDIR:-/tmp} CCACHE_NOHASHDIR=1
}

unpack_release() {
    quietly make distdir distdir="$release"
}

# build_variant NAME CONFIGURE_FLAG...: build the release with -Werror, and go to its folder.
build_variant() {
    mkdir "$work/$1"
    cd "$work/$1" || exit
    shift
    quietly "$release/configure" --enable-werror "$@"
    quietly make -j"$jobs"
}

check_variant() {
    quietly make -j"$jobs" check VERBOSE=1 "$@"
    grep -rE --include='check_*.log' '^[0-9]+ passed' tests
}

use_installed_copy() {
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
    read -ra physsim_flags < <(pkg-config --cflags --libs physsim)
}

# compare_with_native SCOPE COMMAND...: another system's build of tests/consumers/portable.c, given
# three threads, must print the hashes of this scope that the native build does with one.
compare_with_native() {
    local scope=$1 native=$work/portable
    shift
    [ -x "$native" ] || cc -O1 -I"$prefix/include" "$root/tests/consumers/portable.c" \
        -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lphyssim -lm -o "$native"
    "$native" 1 | grep -E "^($scope) " >"$work/native.txt"
    "$@" 3 | tr -d '\r' >"$work/other.txt"
    grep -E "^($scope) " "$work/other.txt" | diff "$work/native.txt" - || fail "other bits: $*"
}
