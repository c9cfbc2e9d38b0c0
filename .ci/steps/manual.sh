# The man pages are well formed, match the headers, are found by name, and their examples run.

mandoc -Tlint -Wwarning man/*.[357]
"$python" -m tools.manual "$work/manual"
"$python" -m tools.code_blocks "$work/manual"
for name in physsim $("$python" -m tools.headers); do
    man -M "$prefix/share/man" -w "$name" >/dev/null
done

use_installed_copy
cd "$work/manual"
for source in *.c; do
    cc -std=c11 -Wall -Werror "$source" "${physsim_flags[@]}" -lm -o example
    quietly ./example || fail "$source"
done
