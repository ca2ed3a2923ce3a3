# shellcheck shell=bash
# The programs that bench/peers times: GROMACS, and a virtual environment in build/toolchains/peers.
# Corrfunc and CADISHI are compiled for this processor. A peer that does not install is left out.
install_packages python3 python3-venv python3-dev make libgsl-dev gromacs libegl1 libgl1 libopengl0
(
  prefix=${root:?}/build/toolchains/peers
  [[ -d $prefix ]] || python3 -m venv "$prefix"
  PATH=$prefix/bin:$PATH

  # CADISHI asks for GPUs that CUDA 12 dropped, and for vector instructions only where
  # `uname -p` knows the processor, which on Debian it does not. Its Cython is Python 2, and names
  # sources by paths that Cython 3 does not find; setup.py has them too.
  install_cadishi() {
    local source=$prefix/src/cadishi-1.1.4 cuda=0
    if nvidia-smi -L >/dev/null 2>&1; then cuda=1; fi
    CAD_CUDA=0 pip download -q --no-deps --no-build-isolation -d "$prefix/src" cadishi==1.1.4 &&
      rm -rf "$source" && tar -xf "$source.tar.gz" -C "$prefix/src" &&
      sed -i -e "s/\['--generate-code', '[^']*'\]/[]/" \
        -e "s/\['-use_fast_math'\]/['-use_fast_math', '-arch=all-major']/" \
        -e "s/platform.processor()/platform.machine()/" "$source/setup.py" &&
      sed -i -e '1i # cython: language_level=2' -e '/distutils: *sources/d' \
        "$source"/cadishi/kernel/*.pyx &&
      CAD_GCC_NATIVE=1 CAD_CUDA=${CAD_CUDA:-$cuda} pip install -q --no-build-isolation "$source"
  }

  pip install -q MDAnalysis 'cython<3.1' setuptools wheel >&2
  for peer in cadishi Corrfunc freud-analysis ovito vesin; do
    ! pip show -q "$peer" 2>/dev/null || continue
    echo "setup: installing $peer into $prefix" >&2
    case $peer in
      cadishi) install_cadishi ;;
      *) pip install -q --no-build-isolation "$peer" ;;
    esac >&2 || echo "setup: $peer does not install here, so bench/peers will skip it" >&2
  done
)
