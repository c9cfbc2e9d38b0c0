# The shared library exports exactly the headers' functions, and keeps the released interface.

compare_abi() {
    # Without debugging information abidiff sees no types, and passes anything.
    readelf -S "$1/.libs/libphyssim.so" | grep debug_info >/dev/null || fail "built without -g"
    abidiff --no-added-syms --headers-dir2 "$2/include/physsim" --drop-private-types \
        "$root/lib/libphyssim.abi" "$1/.libs/libphyssim.so"
}

readelf -d .libs/libphyssim.so | grep -F '[libphyssim.so.1]' >/dev/null || fail "wrong soname"
diff <(nm -D --defined-only .libs/libphyssim.so | awk '$2 != "A" { sub(/@.*/, ""); print $3 }' | sort) \
    <("$python" -m tools.headers | sort) || fail "the exports differ from the headers"
if nm -g --defined-only .libs/libphyssim.a | awk 'NF == 3 { print $3 }' | grep -Ev '^psi?_'; then
    fail "the static library has names without a prefix"
fi
if nm -D --undefined-only .libs/libphyssim.so |
    grep -wE 'abort|_?exit|__assert_fail|f?printf|f?puts|perror|signal|sigaction'; then
    fail "the library must not print, exit or handle signals"
fi

if [ "$(uname -m)" != x86_64 ]; then
    echo "The ABI baseline is of x86-64, so it is not compared here."
    return
fi
compare_abi "$root" "$root" || fail "the ABI changed"

# The gate must catch a break that leaves every symbol in place.
cp -a "$release" "$work/broken"
cd "$work/broken"
sed -i 's/PS_ENOMEM = -2/PS_ENOMEM = -99/' include/physsim/core.h
quietly ./configure CFLAGS='-O0 -g' --disable-static --disable-dispatch
quietly make -j"$jobs"
refuses PS_ENOMEM compare_abi "$PWD" "$PWD"
