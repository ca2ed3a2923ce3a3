# shellcheck shell=bash
# flang turns do concurrent into threads, with LLVM's OpenMP runtime.
install_packages flang-22 libomp5-19
