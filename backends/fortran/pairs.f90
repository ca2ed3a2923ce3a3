! What the Fortran backends share: the work that they are given, and the bin that a pair belongs to.

! CUDA Fortran compiles a function for the GPU only if its first line says so.
#ifdef _CUDA
#define EVERYWHERE attributes(host, device)
#else
#define EVERYWHERE
#endif

module gofr_pairs
  use, intrinsic :: iso_c_binding, only: c_double, c_float, c_int, c_int64_t
  ! Exact counts need each product and sum to be rounded as in C++, so each fma is spelled out. This
  ! is flang's ieee_fma, whose own module does not compile for a GPU. Other compilers take it from C.
#ifdef __flang__
  use, intrinsic :: __fortran_builtins, only: fma => __builtin_fma
#endif
  implicit none

  ! These must equal the constants of core/tiles.hpp.
  integer, parameter :: tile_atoms = 64, private_bins = 2048
  ! This device number stands for the CPU.
  integer, parameter :: host = -1

  type, bind(c) :: lattice_t
    real(c_double) :: vectors(3, 3), reciprocal(3, 3)
  end type

  type, bind(c) :: bins_t
    real(c_double) :: rmax
    integer(c_int) :: count
    real(c_double) :: scale, offset
  end type

  ! The pairs (i, j) with i from first to last, j from first_partner to last_partner, and i < j.
  ! All count from 1. A naive kernel's tiles are rows: one atom, and all its partners.
  type, bind(c) :: tile_t
    integer(c_int) :: first, last, first_partner, last_partner, frame, histogram
  end type

  ! The sizes of a kernel's arrays, and where it is to run.
  type, bind(c) :: batch_t
    integer(c_int) :: tiles, atoms, frames, histograms, device, threads
    type(bins_t) :: bins
  end type

#ifndef __flang__
  interface
    EVERYWHERE pure real(c_double) function fma(a, b, c) bind(c, name=GOFR_FMA)
      import :: c_double
      !$acc routine seq
      !$omp declare target
      real(c_double), value :: a, b, c
    end function
  end interface
#endif

contains

  ! Returns the bin from 0, or bins%count for a pair that is out of range. Atom a has been widened
  ! ahead of the loop over its partners b.
  EVERYWHERE pure integer function pair_bin(a, b, lattice, bins)
    !$acc routine seq
    !$omp declare target
    real(c_double), intent(in) :: a(3)
    real(c_float), intent(in) :: b(3)
    type(lattice_t), intent(in) :: lattice
    type(bins_t), intent(in) :: bins
    pair_bin = displacement_bin(b(1) - a(1), b(2) - a(2), b(3) - a(3), lattice, bins)
  end function

  ! Returns the bin of a displacement's minimum image, step for step as in core/pair_bin.hpp.
  EVERYWHERE pure integer function displacement_bin(x0, y0, z0, lattice, bins)
    !$acc routine seq
    !$omp declare target
    real(c_double), value :: x0, y0, z0
    type(lattice_t), intent(in) :: lattice
    type(bins_t), intent(in) :: bins
    ! Adding this and taking it off again rounds a half to even, which anint does not.
    real(c_double), parameter :: large = 1.5_c_double * 2.0_c_double**52
    real(c_double) :: x, y, z, cells
    integer :: axis

    x = x0
    y = y0
    z = z0
    do axis = 1, 3
      cells = lattice%reciprocal(1, axis) * x0
      cells = fma(lattice%reciprocal(2, axis), y0, cells)
      cells = fma(lattice%reciprocal(3, axis), z0, cells)
      cells = (cells + large) - large
      x = fma(-cells, lattice%vectors(1, axis), x)
      y = fma(-cells, lattice%vectors(2, axis), y)
      z = fma(-cells, lattice%vectors(3, axis), z)
    end do
    x = sqrt(fma(z, z, fma(y, y, x * x)))
    displacement_bin = int(min(fma(x, bins%scale, bins%offset), real(bins%count, c_double)))
  end function

end module
