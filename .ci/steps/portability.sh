# Other build options and other kernels.

export CK_TIMEOUT_MULTIPLIER=5

# The same-bits tests must also hold with the libm that glibc picks on older processors.
PHYSSIM_ISA=generic GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4 CK_EXCLUDE_TAGS=slow check_variant

# This build also runs the AVX-512 kernels, on emulated vectors, wherever there is AVX2.
emulation=$work/emulation.h
echo '#define __builtin_cpu_supports(feature) __builtin_cpu_supports("avx2")' >"$emulation"
(
    build_variant lapack CC=clang --with-lapack --with-klu CFLAGS='-O2 -mno-avx512f -Wno-psabi' \
        CPPFLAGS="-I$root/.ci/emulation -include $emulation"
    check_variant

    # A static link needs what LAPACK itself needs.
    quietly make install prefix="$PWD/installed"
    read -ra flags < <(PKG_CONFIG_PATH=installed/lib/pkgconfig pkg-config --static --cflags --libs physsim)
    cc -static "$root/tests/consumers/first.c" "${flags[@]}" -o static
    ./static >/dev/null
)

# Fast math must reach neither the arithmetic nor the host.
(build_variant plain --without-klu --disable-dispatch CFLAGS=-Ofast LDFLAGS=-ffast-math && check_variant)
