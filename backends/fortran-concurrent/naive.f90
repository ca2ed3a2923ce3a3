! The textbook do concurrent: each slice of the work takes its own atoms, and tries every pair.
module gofr_naive
  use gofr_pairs
  use gofr_device, only: count_slices
  implicit none

contains

  subroutine gofr_count_naive(batch, tiles, xyz, lattices, counts) bind(c)
    type(batch_t), intent(in) :: batch
    type(tile_t), intent(in) :: tiles(batch%tiles)
    real(c_float), intent(in) :: xyz(3, batch%atoms)
    type(lattice_t), intent(in) :: lattices(batch%frames)
    integer(c_int64_t), intent(inout) :: counts(0:batch%bins%count - 1, batch%histograms)
    integer(c_int64_t), allocatable :: own(:, :, :)
    integer :: slices, slice

    slices = count_slices(batch)
    allocate (own(0:batch%bins%count - 1, batch%histograms, slices), source=0_c_int64_t)
    do concurrent (slice = 1:slices)
      block
        real(c_double) :: atom(3)
        integer :: t, j, bin, row
        do t = slice, batch%tiles, slices
          atom = xyz(:, tiles(t)%first)
          row = tiles(t)%histogram
          do j = tiles(t)%first_partner, tiles(t)%last_partner
            bin = pair_bin(atom, xyz(:, j), lattices(tiles(t)%frame), batch%bins)
            if (bin < batch%bins%count) own(bin, row, slice) = own(bin, row, slice) + 1
          end do
        end do
      end block
    end do
    counts = counts + sum(own, dim=3)
  end subroutine

end module
