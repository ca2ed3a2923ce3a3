# shellcheck shell=bash disable=SC2154
# The manylinux wheel, where none of gofr's libraries is installed. It needs root, for `bare`.
bare=$root/tests/package/bare
# An interpreter that the user nobody can reach.
export PYTHON=${PYTHON:-/usr/bin/python3}

step "scripts/wheel"
quietly "$root/scripts/wheel"
wheel=$(find "$root/dist" -name '*.whl' -newer expected.csv)
(($(stat -c %s "$wheel") < 20000000))

step "$(basename "$wheel"), of $(stat -c %s "$wheel") bytes"
"$PYTHON" -m venv venv
quietly venv/bin/pip install --no-compile "${wheel}[test]"
check_package venv "$bare"
"$bare" venv/bin/gofr backends | grep '^cuda '
for binary in venv/bin/gofr venv/lib/python*/site-packages/gofr/_core*.so; do
  readelf -d "$binary" | awk '/RPATH|RUNPATH/ || /NEEDED/ && !/\[(lib(c|m|dl|rt|pthread)\.so|ld-linux)/ {
    print; leaks = 1 } END { exit leaks }'
done
venv/bin/python -m pytest --quiet "$root/tests/python"
