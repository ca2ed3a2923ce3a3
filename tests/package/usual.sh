# shellcheck shell=bash disable=SC2154
# The installs that use the system's libraries, with the examples and the Python tests.
"$root/scripts/setup" fortran
"$root/scripts/build" default gofr_shared

# Each copy of the source is built two folders below its root, as a preset is, so ccache knows it.
export CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=true SKBUILD_BUILD_DIR=build/wheel
# ccache tells compilers apart by name, and Python's choice would be g++.
export CXX=${CXX:-c++} SKBUILD_CMAKE_DEFINE=GOFR_WERROR=${CI:-OFF}
[[ ! -d $root/build/toolchains/cuda ]] || export CUDA_HOME=${CUDA_HOME:-$root/build/toolchains/cuda}

# A dense Lennard-Jones liquid has its first peak just inside the potential's minimum, at 1.12, and
# about a dozen atoms in its first shell.
check_md_example() {
  build_against "$root/examples/$1" "$2"
  rm -f g.dat
  built/md | awk '{ print; found[$1] = $2 } END { exit !(found["frames"] == 100 &&
    found["peak"] > 1.04 && found["peak"] < 1.13 && found["neighbours"] > 11 && found["neighbours"] < 14) }'
  [[ -s g.dat ]]
}

# Makes a fresh environment, and installs a requirement into it.
check_environment() {
  "${PYTHON:-python3}" -m venv "$1"
  quietly "$1/bin/pip" install --no-compile "$2"
  check_package "$1"
  diff <("$build/gofr" backends) <("$1/bin/gofr" backends)
}

# Configuring with these arguments must fail, and say this: refused TEXT ARGUMENT...
refused() {
  rm -rf lacking
  if cmake -S "$root" -B lacking -G Ninja "${@:2}" >log 2>&1; then
    echo "test-package: configuring with ${*:2} succeeded" >&2
    exit 1
  fi
  [[ $(grep -c 'CMake Error' log) == 1 && $(tr -s '\n ' ' ' <log) == *"$1"* ]] || { cat log >&2 && return 1; }
}

step "a missing compiler, and missing libraries"
CXX=/nowhere/c++ refused 'found no compiler that works'
mkdir old && touch old/version
CXXFLAGS="-isystem $work/old" refused 'its standard library is too old'
lacking=(-DCMAKE_DISABLE_FIND_PACKAGE_{hwy,CLI11}"=ON" -DGOFR_MIRROR="file://$work/old")
refused 'apt-get install libhwy-dev libcli11-dev sudo' "${lacking[@]}" -DGOFR_FETCH=OFF
refused 'apt-get install libhwy-dev libcli11-dev sudo' "${lacking[@]}" -DFETCHCONTENT_FULLY_DISCONNECTED=ON
echo 'not Highway' >old/1.2.0.tar.gz
refused "1.2.0.tar.gz: its SHA-256 is not that of the pinned release file://$work/old/" "${lacking[@]}"

step "a moved prefix"
quietly cmake --install "$build" --prefix "$work/first"
mv first 'moved prefix'
check_prefix 'moved prefix'
nm -DC --defined-only moved*/lib*/libgofr.so | awk '!/ gofr(::RDF::|_)/ { print; leaks = 1 } END { exit leaks }'

step "the examples in C++, C and Fortran"
for language in cpp c fortran; do check_md_example "$language" 'moved prefix'; done
build_against "$root/tests/api/fortran" 'moved prefix'
built/module_test

step "the archive and the Debian package"
quietly cpack --config "$build/CPackConfig.cmake" -G 'TGZ;DEB' -B packages
mkdir archive && tar -xf packages/gofr-*.tar.gz -C archive --strip-components 1
check_prefix archive
dpkg-deb --extract packages/gofr_*.deb debian
dpkg-deb --field packages/gofr_*.deb Depends | grep -q libtbb
check_prefix debian/usr

step "a wheel that is built from the sdist"
"${PYTHON:-python3}" -m venv builder
quietly builder/bin/pip install build
quietly builder/bin/python -m build --outdir dist "$root"
wheel=$(echo dist/gofr-*.whl)
check_environment from-wheel "$wheel"

step "a git URL"
check_environment from-git "git+file://$root"

step "the Python tests"
quietly from-wheel/bin/pip install --no-compile "${wheel}[test]"
from-wheel/bin/python -m pytest --quiet "$root/tests/python"
