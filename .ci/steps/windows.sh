# A cross build with MinGW, run under wine.

install_packages gcc-mingw-w64-x86-64-posix wine wine64
host=x86_64-w64-mingw32
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
trap 'wineserver -k || true' EXIT

build_variant windows --host=$host "${quick_build[@]}"
quietly make install-exec prefix="$PWD/installed"
cd installed/bin

# The DLL exports the headers' functions, and needs only what comes with Windows.
$host-objdump -p libphyssim-1.dll >headers.txt
diff <(sed -n '/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' headers.txt | sort) \
    <(cd "$root" && "$python" -m tools.headers | sort) || fail "the exports differ from the headers"
if grep 'DLL Name' headers.txt | grep -viE 'kernel32|msvcrt'; then fail "it needs another DLL"; fi

# Whether an aligned move crashes depends on where the stack happens to be, so there must be none.
$host-objdump -d libphyssim-1.dll >code.txt
grep -q 'vmovup.*ymm' code.txt || fail "there are no AVX kernels"
if grep -m3 -E 'vmov(ap|dqa).*[yz]mm' code.txt; then fail "an AVX move needs alignment"; fi

consumer=("$host-gcc" -std=c99 -O1 -Wall -Wextra -Werror -I"$release/include")
"${consumer[@]}" "$root/tests/consumers/portable.c" -L../lib -lphyssim -o shared.exe
"${consumer[@]}" "$root/tests/consumers/portable.c" -L../lib -lphyssim -static -o static.exe
"${consumer[@]}" "$root/tests/consumers/unload.c" -o unload.exe
quietly wineboot --init
wine unload.exe

for PHYSSIM_ISA in generic avx2 avx512; do
    export PHYSSIM_ISA
    compare_with_native everywhere wine shared.exe
    grep -Fx "$("$work/portable" 1 | grep using)" "$work/other.txt" || fail "other kernels ran"
    # No result depends on the threads, on the emitter or on how the library is linked.
    PHYSSIM_JIT=0 wine static.exe 1 | tr -d '\r' | grep -v using >interpreted.txt
    grep -v using "$work/other.txt" | diff interpreted.txt -
done
