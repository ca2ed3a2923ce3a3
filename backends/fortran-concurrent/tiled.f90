! The tiled do concurrent: a tile of atoms stays in the core's cache while its partners go by, and
! no branch waits for a pair's bin.
module gofr_tiled
  use gofr_pairs
  use gofr_device, only: count_slices
  implicit none

contains

  subroutine gofr_count_tiled(batch, tiles, xyz, lattices, counts) bind(c)
    type(batch_t), intent(in) :: batch
    type(tile_t), intent(in) :: tiles(batch%tiles)
    real(c_float), intent(in) :: xyz(3, batch%atoms)
    type(lattice_t), intent(in) :: lattices(batch%frames)
    integer(c_int64_t), intent(inout) :: counts(0:batch%bins%count - 1, batch%histograms)
    integer(c_int64_t), allocatable :: own(:, :, :)
    integer :: slices, slice

    ! A last, spare bin takes the pairs that are out of range.
    slices = count_slices(batch)
    allocate (own(0:batch%bins%count, batch%histograms, slices), source=0_c_int64_t)
    do concurrent (slice = 1:slices)
      block
        integer :: t
        do t = slice, batch%tiles, slices
          call count_tile(tiles(t), xyz, lattices(tiles(t)%frame), batch%bins, &
                          own(:, tiles(t)%histogram, slice))
        end do
      end block
    end do
    do slice = 1, slices
      counts = counts + own(:batch%bins%count - 1, :, slice)
    end do
  end subroutine

  pure subroutine count_tile(tile, xyz, lattice, bins, histogram)
    type(tile_t), intent(in) :: tile
    real(c_float), intent(in) :: xyz(3, *)
    type(lattice_t), intent(in) :: lattice
    type(bins_t), intent(in) :: bins
    integer(c_int64_t), intent(inout) :: histogram(0:bins%count)
    real(c_double) :: atoms(3, tile_atoms)
    integer :: found(tile_atoms), i, j, paired

    atoms(:, :tile%last - tile%first + 1) = xyz(:, tile%first:tile%last)
    do j = tile%first_partner, tile%last_partner
      paired = min(tile%last + 1, j) - tile%first
      do i = 1, paired
        found(i) = pair_bin(atoms(:, i), xyz(:, j), lattice, bins)
      end do
      do i = 1, paired
        histogram(found(i)) = histogram(found(i)) + 1
      end do
    end do
  end subroutine

end module
