# shellcheck shell=bash disable=SC2154
# A clone that is built in the conda environment of environment.yml.
conda=$(command -v micromamba || command -v mamba || command -v conda)
# ccache tells compilers apart by name, and Python's choice would be g++.
export CXX=c++ GOFR_FETCH=OFF CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=true SKBUILD_BUILD_DIR=build/wheel
inside() { "$conda" run -p "$work/env" "$@"; }

step "environment.yml"
git clone --quiet "$root" gofr
quietly "$conda" env create -y -p "$work/env" -f gofr/environment.yml
check_program inside gofr/scripts/run
ldd gofr/build/default/gofr >libraries
for library in tbb hwy fmt z isal bz2 lzma zstd; do grep -q "$work/env/lib/lib$library\.so" libraries; done

step "pip in that environment"
quietly inside pip install --no-compile ./gofr
check_package env
