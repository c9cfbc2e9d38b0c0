# With musl for the C library, whose threads have small stacks, the bits are glibc's.

install_packages musl-tools
build_variant musl CC=musl-gcc --disable-shared --disable-avx512 "${quick_build[@]}"
musl-gcc -O1 -static -I"$release/include" "$root/tests/consumers/portable.c" .libs/libphyssim.a \
    -o portable
compare_with_native everywhere ./portable
