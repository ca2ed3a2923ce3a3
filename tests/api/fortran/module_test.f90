! The Fortran module. It runs in a folder that holds md.xtc and md.gro of the salt-water sample.
program module_test
  use, intrinsic :: iso_fortran_env, only: sp => real32, dp => real64
  use gofr
  implicit none

  character(20), parameter :: on_cpu(1) = ["backend=simd"]
  real(dp), parameter :: box(3) = 10
  ! The second atom is 1.5 from the first, across the cell's face. The third is 2.5 and 2.9 from them.
  real(dp), parameter :: xyz(3, 3) = reshape([real(dp) :: 1, 1, 1, 9.5, 1, 1, 1, 3.5, 1], [3, 3])
  type(gofr_rdf) :: rdf, other
  character(300) :: message
  integer :: stat

  call shapes_and_kinds()
  call species_and_bonds()
  call files_and_merging()
  call faults()
  call require(gofr_version() >= 200, "the version")
  call rdf%destroy()
  call other%destroy()

contains

  subroutine require(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop "wrong: "//what
  end subroutine

  subroutine require_counts(counts, what, curve)
    integer, intent(in) :: counts(4)
    character(*), intent(in) :: what
    integer, intent(in), optional :: curve
    call require(all(nint(rdf%column("counts", curve)) == counts), what)
  end subroutine

  subroutine require_fault(status, text)
    integer, intent(in) :: status
    character(*), intent(in) :: text
    call require(stat == status .and. index(message, text) > 0, text//", but: "//trim(message))
  end subroutine

  subroutine shapes_and_kinds()
    real(dp) :: padded(4, 3), cells(3, 3, 2)
    call rdf%create(4.0_dp, 4, on_cpu)
    call rdf%accumulate(xyz, box)
    call require_counts([0, 2, 4, 0], "doubles")
    call rdf%accumulate(real(xyz, sp), real(box, sp), periodic=[.false., .true., .true.])
    call require_counts([0, 2, 6, 0], "floats, and an open axis")
    call require(rdf%label("ideal_gas") == "slab along x", "the room of the ideal gas")
    call require(nint(rdf%value("errors_are_lower_bounds")) == 1, "the errors of two frames")
    padded = 77
    padded(:3, :) = xyz
    call rdf%accumulate(padded(:3, :), box)
    call require_counts([0, 4, 10, 0], "a section")

    ! In the second cell, the second atom's nearest image is 3.35 from the first, and 1.58 from the third.
    call rdf%reset()
    cells(:, :, 1) = reshape([10, 0, 0, 0, 10, 0, 0, 0, 10], [3, 3])
    cells(:, :, 2) = reshape([10, -3, 0, 0, 10, 0, 0, 0, 10], [3, 3])
    call rdf%accumulate(spread(xyz, 3, 2), cells)
    call require_counts([0, 4, 6, 2], "a cell for each frame, by columns")
    call require(rdf%frames() == 2, "the frames")

    call rdf%reset()
    call rdf%accumulate(xyz(:, :1), cells(:, :, 1), others=xyz(:, 2:))
    call require_counts([0, 1, 1, 0], "two sets")
  end subroutine

  subroutine species_and_bonds()
    call rdf%create(4.0_dp, 4, [character(20) :: on_cpu, "partials=element", "types=1=Si,2=O", "exclude=bonds:1"], &
                    types=[1, 2, 2], bonds=reshape([1, 2], [2, 1]))
    call rdf%accumulate(xyz, box)
    call require(rdf%size() == 3, "the partials")
    call require(rdf%label("ref", 2)//", "//rdf%label("sel", 2) == "element O, element Si", "the labels")
    call require_counts([0, 0, 1, 0], "an excluded bond", curve=2)

    ! The centre of the first two is 0.5 from the first, and so 2.55 from the third.
    call rdf%create(2.6_dp, 4, [character(20) :: on_cpu, "com=molecule", "rmin=2.52"], &
                    molecules=[5, 5, 9], masses=[2.0_dp, 1.0_dp, 1.0_dp])
    call rdf%accumulate(xyz, box)
    call require_counts([0, 2, 0, 0], "centres of mass")
  end subroutine

  subroutine files_and_merging()
    character(20), parameter :: water(4) = [character(20) :: on_cpu, "topology=md.gro", "ref=element O", "rmax=8"]
    real(dp) :: whole(160)
    call rdf%from_files(["md.xtc"], water)
    whole = rdf%column("counts")
    call require(abs(rdf%value("first_shell.peak_r") - 2.8) < 0.1, "the first peak of water")
    call require(index(rdf%warning(1), "guessed") > 0, "a warning")
    call require(rdf%warning(2) == "", "past the last warning")
    call rdf%from_files(["md.xtc"], [character(20) :: water, "stop=20"])
    call rdf%save("first.json")
    call other%load("first.json")
    call rdf%from_files(["md.xtc"], [character(20) :: water, "start=20"])
    call rdf%merge(other)
    call require(all(nint(rdf%column("counts")) == nint(whole)), "two slices")
    call rdf%merge(other, stat, message)
    call require_fault(gofr_error, "the same frames")
  end subroutine

  subroutine faults()
    call rdf%load("no such file.json", stat, message)
    call require_fault(gofr_error, "no such file.json")
    call require(rdf%frames() > 0, "the RDF that a failed call was to replace")
    call rdf%destroy()
    call rdf%create(4.0_dp, 4, ["exclude=ring"], stat=stat, errmsg=message)
    call require_fault(gofr_usage_error, '"exclude" takes')
    call rdf%accumulate(xyz, box, stat=stat, errmsg=message)
    call require_fault(gofr_usage_error, "has not been made")
    call rdf%create(4.0_dp, 4, types=[1, 2], molecules=[1], stat=stat, errmsg=message)
    call require_fault(gofr_usage_error, "a value for each atom")
    call rdf%create(4.0_dp, 4, types=[1, 2], bonds=reshape([0, 1], [2, 1]), stat=stat, errmsg=message)
    call require_fault(gofr_usage_error, "atoms from 1")
    call rdf%create(4.0_dp, 4, on_cpu, stat=stat)
    call require(stat == gofr_ok, "a call that succeeds")
    call rdf%accumulate(xyz(:2, :), box, stat=stat, errmsg=message)
    call require_fault(gofr_usage_error, "(3, atoms)")
    call rdf%accumulate(xyz, box(:2), stat=stat, errmsg=message)
    call require_fault(gofr_usage_error, "a cell needs")
    call rdf%accumulate(xyz, box/2, stat=stat, errmsg=message)
    call require_fault(gofr_error, "2.5")
    call require(size(rdf%column("g", 2, stat, message)) == 0, "the column of no curve")
    call require_fault(gofr_usage_error, "from 1")
    call require(rdf%frames() == 0, "frames that were refused")
  end subroutine

end program
