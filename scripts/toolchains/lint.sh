# shellcheck shell=bash
# The linters of scripts/lint. clang-tidy 14 cannot parse libstdc++ 12's ranges.
install_packages clang-format-19 clang-tidy-19 shellcheck ccache git
install_packages python3-venv python3-dev
if ! "${root:?}/build/toolchains/lint/bin/python" -c 'import mypy, nanobind' 2>/dev/null; then
  echo "setup: installing ruff and mypy into $root/build/toolchains/lint" >&2
  python3 -m venv "$root/build/toolchains/lint"
  "$root/build/toolchains/lint/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0 matplotlib nanobind \
    types-tqdm >&2
fi
