# What was written for a release still works.  The abi step and the Check suites, which open the
# fixtures, guard the rest.

commit=b136056 # 1.0.0
old=$work/released
mkdir -p "$old/record"
git archive "$commit" | tar -x -C "$old"
export PHYSSIM_LIBRARY=$root/.libs/libphyssim.so

PYTHONPATH=$old/bindings "$python" -m tools.python_api record "$old/record"
PYTHONPATH=bindings "$python" -m tools.python_api check "$old/record"

# The check must catch a parameter that was renamed.
sed -i 's/"spacing"/"mesh"/' "$old/record/interface.json"
PYTHONPATH=bindings refuses "lost the parameter mesh" \
    "$python" -m tools.python_api check "$old/record"

for fixture in $(git ls-tree -r --name-only "$commit" tests | grep /fixtures/); do
    cmp "$old/$fixture" "$fixture" || fail "a released fixture was rewritten"
done

# The release's own package and tests, on this library.  Its tests of Ctrl-C would wait for ever in a
# background job, which ignores SIGINT.
mapfile -t outdated < <(sed -n 's/^\([^#]\)/--deselect=\1/p' .ci/outdated_tests.txt)
cd "$old"
PYTHONPATH=$old/bindings quietly env --default-signal=INT "$python" -m pytest -q "${outdated[@]}"
