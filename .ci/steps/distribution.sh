# GCC with -Werror through distcheck, and installing and uninstalling under DESTDIR.

quietly make -j"$jobs" distcheck DISTCHECK_CONFIGURE_FLAGS='--enable-werror CC=gcc CFLAGS=-O3'

quietly make install prefix=/opt/physsim DESTDIR="$work/stage"
grep -qx 'prefix=/opt/physsim' "$work/stage/opt/physsim/lib/pkgconfig/physsim.pc"
quietly make uninstall prefix=/opt/physsim DESTDIR="$work/stage"
[ -z "$(find "$work/stage" ! -type d)" ] || fail "uninstall left files behind"

# Cleaning a tree that was never configured does nothing.
quietly make -C "$release" clean
[ ! -e "$release/GNUmakefile" ] || fail "make clean configured the tree"
