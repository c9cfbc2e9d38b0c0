# The Python package installs in each supported way, and runs the README's Python.

"$python" -m tools.code_blocks "$work/readme"
cd "$work/readme"
unset PYTHONPATH LD_LIBRARY_PATH
# Other steps build the other kernels.  The second build here comes from the compiler's cache.
export PHYSSIM_CONFIGURE_FLAGS='--disable-dispatch --with-klu' CFLAGS=-O1

# install_clean NAME PIP_ARGUMENT...
install_clean() {
    "$python" -m venv --without-pip "$work/$1"
    quietly "$python" -m pip --python "$work/$1/bin/python" install --no-compile "${@:2}"
}

# run_readme NAME FOLDER: and the library in use must be the one under that folder.
run_readme() {
    quietly env PATH=/nowhere "$work/$1/bin/python" README_examples.py
    "$work/$1/bin/python" -c 'import physsim; print(open("/proc/self/maps").read())' |
        grep "$2/.*libphyssim" >/dev/null || fail "$1 loaded another library"
}

install_clean from_folder "$root"
run_readme from_folder "$work/from_folder"

PHYSSIM_USE_SYSTEM_LIBRARY=1 install_clean from_system "git+file://$root"
LD_LIBRARY_PATH=$prefix/lib run_readme from_system "$prefix"

CC=no-such-compiler refuses "cannot be built without no-such-compiler" \
    "$python" -m pip wheel --no-deps -w "$work/dist" "$root"

# A tree that has configure needs no autotools: here they all fail.  This makes an sdist from the
# release tarball, and a wheel from the sdist.
mkdir "$work/no_autotools" "$work/notices"
for tool in autoreconf autoconf automake aclocal autoheader libtoolize; do
    ln -s /bin/false "$work/no_autotools/$tool"
done
cp /usr/share/doc/libsuitesparse-dev/copyright /usr/share/common-licenses/LGPL-2.1 "$work/notices"
PATH=$work/no_autotools:$PATH PHYSSIM_NOTICES=$work/notices \
    quietly "$python" -m build --outdir "$work/dist" "$release"

# The manylinux wheel needs no compiler, and brings its own KLU.
install_clean auditwheel 'auditwheel>=6.5' patchelf
PATH=$work/auditwheel/bin:$PATH quietly auditwheel repair -w "$work/repaired" "$work"/dist/*.whl
CC=no-such-compiler install_clean manylinux --only-binary :all: "$work"/repaired/*-manylinux*.whl
run_readme manylinux "$work/manylinux"
"$work/manylinux/bin/python" "$root/tests/consumers/bundled_klu.py"
du -h "$work"/repaired/*.whl
