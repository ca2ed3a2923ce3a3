# shellcheck shell=bash
# A cluster's own MPI, as its modules provide it, comes first.
command -v mpicxx >/dev/null || install_packages libopenmpi-dev openmpi-bin
