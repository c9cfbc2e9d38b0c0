# Shell functions that install what is missing.  Source this file.
# shellcheck shell=sh

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# install_packages DEBIAN_PACKAGE...
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. If a step fails, install your system's equivalents of: $*"
        return
    fi
    missing=
    for package; do
        is_installed "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing Debian packages:$missing"
    as_root apt-get update -qq
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >/dev/null
}

# The copy of the requirements records that they were installed in full.
install_python_environment() {
    cmp -s tools/requirements.txt .venv/requirements.txt && return
    echo "Installing Python packages into .venv: see tools/requirements.txt"
    [ -x .venv/bin/pip ] || "${PYTHON:-python3}" -m venv .venv
    .venv/bin/python -m pip install -q -r tools/requirements.txt
    cp tools/requirements.txt .venv/requirements.txt
}
