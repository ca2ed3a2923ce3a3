! The tiled OpenACC kernel: a gang keeps a tile of atoms and a histogram in its on-chip memory.
module gofr_tiled
  use gofr_pairs
  use gofr_device, only: select_device
  implicit none

contains

  subroutine gofr_count_tiled(batch, tiles, xyz, lattices, counts) bind(c)
    type(batch_t), intent(in) :: batch
    type(tile_t), intent(in) :: tiles(batch%tiles)
    real(c_float), intent(in) :: xyz(3, batch%atoms)
    type(lattice_t), intent(in) :: lattices(batch%frames)
    integer(c_int64_t), intent(inout) :: counts(0:batch%bins%count - 1, batch%histograms)
    real(c_double) :: atoms(3, tile_atoms)
    integer :: histogram(0:private_bins - 1)
    real(c_float) :: partner(3)
    type(lattice_t) :: lattice
    type(bins_t) :: bins
    integer :: t, i, j, bin, own_bins, first, row

    own_bins = min(private_bins, batch%bins%count)
    call select_device(batch%device)
    ! What is private to a gang loop lands in on-chip memory. The gang's workers wait for each other
    ! at the end of each worker loop. At the start of each, gfortran copies a stack frame as large as
    ! those arrays to every lane, so the workers are few, and one loop does all the preparing.
    !$acc parallel loop gang num_workers(2) vector_length(32) &
    !$acc copyin(batch, tiles, xyz, lattices) copy(counts) private(atoms, histogram, first, row)
    do t = 1, batch%tiles
      first = tiles(t)%first
      row = tiles(t)%histogram

      !$acc loop worker vector
      do i = 1, max(own_bins, tile_atoms)
        histogram(i - 1) = 0
        if (first + i - 1 <= tiles(t)%last) atoms(:, i) = xyz(:, first + i - 1)
      end do

      !$acc loop worker vector private(partner, lattice, bins, i, bin)
      do j = tiles(t)%first_partner, tiles(t)%last_partner
        ! These copies are a lane's own, so they can stay in registers while it counts.
        partner = xyz(:, j)
        lattice = lattices(tiles(t)%frame)
        bins = batch%bins
        !$acc loop seq
        do i = 1, min(tiles(t)%last + 1, j) - first
          bin = pair_bin(atoms(:, i), partner, lattice, bins)
          if (bin < own_bins) then
            !$acc atomic update
            histogram(bin) = histogram(bin) + 1
          else if (bin < bins%count) then
            !$acc atomic update
            counts(bin, row) = counts(bin, row) + 1
          end if
        end do
      end do

      !$acc loop worker vector
      do bin = 0, own_bins - 1
        if (histogram(bin) /= 0) then
          !$acc atomic update
          counts(bin, row) = counts(bin, row) + histogram(bin)
        end if
      end do
    end do
  end subroutine

end module
