! What an exercise's kernel in Fortran is given.
module gofr_exercise
  use gofr_pairs
  use gofr_device, only: is_on_gpu
  implicit none

contains

  ! The bin of two atoms from 0, or bins%count if they are out of range. With bins of no range, the
  ! checker asks where it runs instead.
  pure integer function bin_of(a, b, lattice, bins)
    !$acc routine seq
    !$omp declare target
    real(c_float), intent(in) :: a(3), b(3)
    type(lattice_t), intent(in) :: lattice
    type(bins_t), intent(in) :: bins
    real(c_double) :: widened(3)

    widened = a
    bin_of = pair_bin(widened, b, lattice, bins)
    if (bins%rmax <= 0) bin_of = merge(1, 0, is_on_gpu())
  end function

end module
