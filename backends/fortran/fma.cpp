// The fused multiply-add of pairs.f90. gfortran 12 has no ieee_fma, and a call of C's fma would
// stay a call on the GPU. This one is inlined when the program is linked.
#ifdef _OPENACC
#pragma acc routine seq
#endif
extern "C" double gofr_fma(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}
#ifdef _OPENMP
#pragma omp declare target(gofr_fma)
#endif
