# Programs build against the installed copy (shared, static, C++, CMake), unload it and starve it.

use_installed_copy
first=$root/tests/consumers/first.c
strict=(-Wall -Wextra -pedantic -Werror)
mkdir "$work/consumers"
cd "$work/consumers"

for header in "$prefix"/include/physsim/*.h; do
    cc -std=c99 "${strict[@]}" -I"$prefix/include" -fsyntax-only -x c "$header"
    c++ -std=c++11 "${strict[@]}" -I"$prefix/include" -fsyntax-only -x c++ "$header"
done

cc -std=c99 "${strict[@]}" "$first" "${physsim_flags[@]}" -o shared
./shared
c++ "${strict[@]}" -x c++ "$first" "${physsim_flags[@]}" -o from_c++
./from_c++ >/dev/null

read -ra static_flags < <(pkg-config --static --cflags --libs physsim)
cc -static "$first" "${static_flags[@]}" -o static
env -u LD_LIBRARY_PATH ./static >/dev/null

quietly cmake -S "$root/tests/consumers" -B cmake -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build cmake
cmake/first >/dev/null
cmake/through_pkg_config >/dev/null

cc "$root/tests/consumers/unload.c" -I"$prefix/include" -ldl -o unload
./unload

cc "$root/tests/consumers/starved.c" "${physsim_flags[@]}" -o starved
(ulimit -v 200000 -s 8192 && timeout 10 ./starved)
