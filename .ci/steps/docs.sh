# The Python manual builds with no warning, its code runs, and that code draws its pictures.

quietly ./bootstrap docs

mkdir "$work/pictures"
quietly "$python" -m tools.draw_pictures "$work/pictures"
for picture in docs/images/*.png; do
    name=$(basename "$picture")
    [ -e "$work/pictures/$name" ] || git grep -qF "$name" examples bench ||
        fail "no code draws $picture"
done

# A public name that the reference lacks must fail the build.
cp -r docs examples "$work"
sed -i '/autofunction:: odeint/d' "$work/docs/reference/odes.rst"
PYTHONPATH=bindings refuses "physsim.odeint is missing from the reference" \
    "$python" -m sphinx -q --fail-on-warning -b dummy "$work/docs" "$work/dummy"
