# The Python package installs in each supported way, and runs the README's Python.

"$python" -m tools.code_blocks "$work/readme"
cd "$work/readme"
unset PYTHONPATH LD_LIBRARY_PATH
export PHYSSIM_CONFIGURE_FLAGS=--disable-dispatch # other steps build the other kernels

# install_clean NAME REQUIREMENT
install_clean() {
    "$python" -m venv "$work/$1"
    quietly "$work/$1/bin/pip" install "$2"
}

# run_readme NAME: and the library in use must be the one under the given folder.
run_readme() {
    quietly "$work/$1/bin/python" README_examples.py
    "$work/$1/bin/python" -c 'import physsim; print(open("/proc/self/maps").read())' |
        grep "$2/.*libphyssim" >/dev/null || fail "$1 loaded another library"
}

install_clean from_folder "$root"
run_readme from_folder "$work/from_folder"

install_clean from_git "git+file://$root"
run_readme from_git "$work/from_git"

# An sdist needs no autotools: here they all fail.
quietly "$python" -m build --sdist --outdir "$work/dist" "$root"
mkdir "$work/no_autotools"
for tool in autoreconf autoconf automake aclocal autoheader libtoolize; do
    ln -s /bin/false "$work/no_autotools/$tool"
done
PATH=$work/no_autotools:$PATH quietly "$python" -m pip wheel --no-deps -w "$work/dist" \
    "$work"/dist/*.tar.gz
install_clean from_wheel "$work"/dist/*-py3-none-linux_*.whl
run_readme from_wheel "$work/from_wheel"

PHYSSIM_USE_SYSTEM_LIBRARY=1 install_clean from_system "$root"
LD_LIBRARY_PATH=$prefix/lib run_readme from_system "$prefix"

CC=no-such-compiler refuses "cannot be built without no-such-compiler" \
    "$python" -m pip wheel --no-deps -w "$work/dist" "$root"
