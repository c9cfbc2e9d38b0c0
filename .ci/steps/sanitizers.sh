# Clang with ASan and UBSan, hostile arguments and a short seeded fuzz; then TSan.

export CK_TIMEOUT_MULTIPLIER=5 ASAN_OPTIONS=allocator_may_return_null=1
sanitize=(-O1 -g "-fsanitize=address,undefined" -fno-sanitize-recover=all)

build_variant address CC=clang --disable-shared --disable-avx512 \
    CFLAGS="${sanitize[*]} -fsanitize=fuzzer-no-link"
check_variant

read -ra libraries < <(sed -n 's/^LIBS = //p' GNUmakefile)
link() {
    clang "${sanitize[@]}" -I"$root/include" -I"$root/lib" -I"$root/tests" "$@" \
        .libs/libphyssim.a "${libraries[@]}"
}

(cd "$root" && "$python" -m tools.write_argument_calls) >calls.c
link calls.c "$root"/tests/arguments/*.c -o arguments
./arguments

for source in "$root"/tests/fuzz/fuzz_*.c; do
    target=$(basename "$source" .c)
    link -fsanitize=fuzzer "$source" "$root/tests/host/simulators.c" -o "$target"
    mkdir "$target.corpus"
    # Comparisons see addresses, so using them would make a seeded run differ from time to time.
    quietly "./$target" -seed=1 -runs=2000 -use_cmp=0 -use_memmem=0 -reload=0 -len_control=0 \
        -max_len=256 -timeout=60 "$target.corpus"
done

build_variant thread CC=clang --disable-shared --disable-avx512 CFLAGS='-O1 -g -fsanitize=thread'
CK_INCLUDE_TAGS=threads check_variant
