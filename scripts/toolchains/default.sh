# shellcheck shell=bash
# What every build needs. The tools may come from anywhere, such as a module or conda.
has() { type -P "$@" >/dev/null; }
[[ -n ${CXX:-} ]] || has c++ || has g++ || has clang++ || offer_packages g++
has cmake || offer_packages cmake
# CMake itself says how to get a compiler.
if ! has cmake || ! cmake --version | awk -F '[ .]' 'NR == 1 { recent = $3 * 100 + $4 >= 325 } END { exit !recent }'; then
  echo "setup: gofr needs CMake 3.25 or later. Get it with one of these commands, and try again:" >&2
  printf '  %s\n' 'module load cmake' 'python3 -m pip install --user cmake' \
    'conda install -c conda-forge cmake' 'sudo apt-get install cmake' >&2
  exit 1
fi

# CMake fetches the libraries that are still missing after this.
offer_packages ninja-build libhwy-dev libtbb-dev libfmt-dev nlohmann-json3-dev \
  libcli11-dev zlib1g-dev libisal-dev libbz2-dev liblzma-dev libzstd-dev catch2 libbenchmark-dev

if ! has make && ! ninja --quiet --version &>/dev/null && [[ ! -x ${root:?}/build/toolchains/ninja/bin/ninja ]]; then
  echo "setup: there is neither make nor a ninja of 1.11 or later, so pip installs ninja into $root/build/toolchains/ninja" >&2
  python3 -m pip install --quiet --target "$root/build/toolchains/ninja" ninja >&2
fi
