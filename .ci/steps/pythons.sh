# The Python suite on the oldest and the newest Python that the package supports, and on the newest
# without the GIL.  Signals and finalizers behave differently in each.  The packages come from pip,
# which has them for a new Python sooner than conda-forge does.

command -v micromamba >/dev/null || fail "this step needs micromamba on PATH"
export PHYSSIM_LIBRARY=$root/.libs/libphyssim.so

for interpreter in python=3.11 python=3.15 python-freethreading=3.14; do
    environment=$work/${interpreter/=/-}
    quietly micromamba create -y -p "$environment" --override-channels -c conda-forge \
        "$interpreter" pip
    quietly "$environment/bin/python" -m pip install --only-binary :all: \
        numpy scipy matplotlib tqdm numba distributed pytest
    quietly "$environment/bin/python" -m pytest -q -p no:cacheprovider
    "$environment/bin/python" -VV
    rm -rf "$environment"
done
