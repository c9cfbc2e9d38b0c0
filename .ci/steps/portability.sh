# Other build options and other kernels.

export CK_TIMEOUT_MULTIPLIER=5

# The same-bits tests must also hold with the libm that glibc picks on older processors.
PHYSSIM_ISA=generic GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4 CK_EXCLUDE_TAGS=slow check_variant

(build_variant lapack CC=clang --with-lapack --with-klu && check_variant)
(build_variant plain --without-klu --disable-dispatch && check_variant)
