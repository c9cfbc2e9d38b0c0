# Formatting, static analysis and types, for all of the code.

git ls-files '*.c' '*.h' | xargs clang-format --dry-run --Werror
"$python" -m ruff check -q
"$python" -m ruff format -q --check
"$python" -m mypy --strict
"$python" -m tools.layers
shellcheck -x bootstrap tools/*.sh bench/install-peers .ci/run .ci/common.sh
shellcheck -s bash -e SC2154,SC2164 .ci/steps/*.sh # .ci/run sets their variables, and -e

bench/install-peers gsl sundials
sundials=build/peers/sundials/include
mapfile -t sources < <(git ls-files '*.c')
if [ ! -d "$sundials" ]; then
    echo "Without SUNDIALS, bench/ode/cvode.c is not analysed."
    mapfile -t sources < <(git ls-files '*.c' ':!bench/ode/cvode.c')
fi
read -ra mpi_flags < <(pkg-config --cflags-only-I mpich | sed 's/-I/-isystem/g')

# One file to a process: clang-tidy 14 misjudges va_list in any file after the first.
printf '%s\n' "${sources[@]}" | quietly xargs -P "$jobs" -I{} clang-tidy --quiet {} -- -std=c11 \
    -include config.h -I. -Iinclude -Ilib -Itests -DTESTS_FOLDER='"tests"' "${mpi_flags[@]}" \
    -isystem "$sundials" -isystem "$sundials/suitesparse"
