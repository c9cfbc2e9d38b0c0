# The suites on another processor, under qemu.

export CK_TIMEOUT_MULTIPLIER=5

# Check for arm64 is unpacked beside the build, which leaves the system's package lists alone.
sysroot=$work/arm64
mkdir -p "$sysroot/lists/partial" "$sysroot/cache"
cd "$sysroot"
apt_arm64=(apt-get -oAPT::Architecture=arm64 -oAPT::Architectures=arm64
    -oDir::State::Lists="$sysroot/lists" -oDir::Cache="$sysroot/cache")
quietly "${apt_arm64[@]}" update
quietly "${apt_arm64[@]}" download check:arm64 libsubunit-dev:arm64
for package in *.deb; do dpkg -x "$package" .; done
libraries=$sysroot/usr/lib/aarch64-linux-gnu

# This cross compiler has neither KLU nor LAPACK.
cross=(--host=aarch64-linux-gnu CHECK_CFLAGS="-I$sysroot/usr/include"
    CHECK_LIBS="-L$libraries -l:libcheck_pic.a -l:libsubunit.a")
refuses "KLU was not found" "$release/configure" "${cross[@]}" --with-klu
refuses "LAPACK was not found" "$release/configure" "${cross[@]}" --with-lapack

build_variant aarch64 "${cross[@]}" CFLAGS=-O2
QEMU_LD_PREFIX=/usr/aarch64-linux-gnu CK_EXCLUDE_TAGS=slow check_variant LOG_COMPILER=qemu-aarch64
