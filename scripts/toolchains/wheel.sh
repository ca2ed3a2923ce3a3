# shellcheck shell=bash
# What scripts/wheel builds with: GCC against glibc 2.28, and the CUDA that the most drivers can run.
install_conda wheel "gxx_impl_linux-64=12" sysroot_linux-64=2.28 patchelf \
  cuda-version=12.9 cuda-nvcc-impl cuda-cudart-static cuda-nvtx-dev
