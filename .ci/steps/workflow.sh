# The GitHub workflow and cibuildwheel's settings are well formed.  Neither can be run here.

command -v micromamba >/dev/null || fail "this step needs micromamba on PATH"
quietly micromamba create -y -p "$work/actionlint" --override-channels -c conda-forge actionlint
"$work/actionlint/bin/actionlint" .github/workflows/*.yml

quietly "$python" -m pip install --no-compile --target "$work/cibuildwheel" cibuildwheel
for platform in linux macos; do
    PYTHONPATH=$work/cibuildwheel "$python" -m cibuildwheel --print-build-identifiers \
        --platform "$platform" --archs x86_64 | grep cp311
done
