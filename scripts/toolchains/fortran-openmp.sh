# shellcheck shell=bash
# gfortran, and the compiler and the plugin with which GCC offloads to NVIDIA GPUs.
install_packages gfortran
# shellcheck source=/dev/null
source "${root:?}/scripts/toolchains/openacc.sh"
