! gofr's Fortran interface: a radial distribution function that is fed frames from memory.
!
! It needs Fortran 2018, and is a thin layer on gofr.h. A call that fails stops the program with
! its message, unless it has the argument `stat`. Then it sets that and `errmsg`, as ALLOCATE does.
module gofr
  use, intrinsic :: iso_c_binding
  implicit none
  private

  integer, parameter, public :: gofr_ok = 0, gofr_error = 1, gofr_usage_error = 2, gofr_no_device = 3
  public :: gofr_version

  ! A handle: a copy stands for the same RDF. Curves, atoms and warnings count from 1.
  type, public :: gofr_rdf
    private
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure :: create, from_files, load, destroy, reset, save, column, value, label, warning, frames
    procedure :: merge => merge_other
    procedure :: size => curve_count
    procedure, private :: accumulate_doubles, accumulate_floats
    generic :: accumulate => accumulate_doubles, accumulate_floats
  end type

  type, bind(c) :: topology_t
    integer(c_size_t) :: atoms = 0
    type(c_ptr) :: types = c_null_ptr, residues = c_null_ptr, molecules = c_null_ptr
    type(c_ptr) :: masses = c_null_ptr
    integer(c_size_t) :: bonds = 0
    type(c_ptr) :: bonded_atoms = c_null_ptr
  end type

  type, bind(c) :: positions_t
    type(c_ptr) :: doubles = c_null_ptr, floats = c_null_ptr
    integer(c_size_t) :: atoms = 0, frames = 0
    integer(c_ptrdiff_t) :: by_frame = 0, by_atom = 0, by_axis = 0
  end type

  type, bind(c) :: cell_t
    real(c_double) :: vectors(3, 3) = 0
    logical(c_bool) :: open(3) = .false.
  end type

  ! C's list of texts, which ends with a null pointer.
  type :: list_t
    character(kind=c_char), allocatable :: letters(:, :)
    type(c_ptr), allocatable :: starts(:)
  end type

  interface
    ! As in 10203 for 1.2.3.
    integer(c_int) function gofr_version() bind(c)
      import
    end function
    type(c_ptr) function gofr_message() bind(c)
      import
    end function
    integer(c_int) function gofr_create(rmax, bins, options, topology, rdf) bind(c)
      import
      real(c_double), value :: rmax
      integer(c_int64_t), value :: bins
      type(c_ptr), intent(in) :: options(*)
      type(topology_t), intent(in), optional :: topology
      type(c_ptr), intent(out) :: rdf
    end function
    integer(c_int) function gofr_from_files(files, options, rdf) bind(c)
      import
      type(c_ptr), intent(in) :: files(*), options(*)
      type(c_ptr), intent(out) :: rdf
    end function
    integer(c_int) function gofr_load(path, rdf) bind(c)
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: rdf
    end function
    subroutine gofr_destroy(rdf) bind(c)
      import
      type(c_ptr), value :: rdf
    end subroutine
    integer(c_int) function gofr_accumulate(rdf, atoms, others, cells, cell_count) bind(c)
      import
      type(c_ptr), value :: rdf
      type(positions_t), intent(in) :: atoms
      type(positions_t), intent(in), optional :: others
      type(cell_t), intent(in) :: cells(*)
      integer(c_size_t), value :: cell_count
    end function
    integer(c_int) function gofr_merge(rdf, other) bind(c)
      import
      type(c_ptr), value :: rdf, other
    end function
    integer(c_int) function gofr_reset(rdf) bind(c)
      import
      type(c_ptr), value :: rdf
    end function
    integer(c_int) function gofr_frames(rdf, frames) bind(c)
      import
      type(c_ptr), value :: rdf
      integer(c_size_t), intent(inout) :: frames
    end function
    integer(c_int) function gofr_size(rdf, size) bind(c)
      import
      type(c_ptr), value :: rdf
      integer(c_size_t), intent(inout) :: size
    end function
    integer(c_int) function gofr_column(rdf, name, index, values, count) bind(c)
      import
      type(c_ptr), value :: rdf
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: index
      type(c_ptr), intent(out) :: values
      integer(c_size_t), intent(out) :: count
    end function
    integer(c_int) function gofr_value(rdf, name, index, value) bind(c)
      import
      type(c_ptr), value :: rdf
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: index
      real(c_double), intent(inout) :: value
    end function
    integer(c_int) function gofr_label(rdf, name, index, text) bind(c)
      import
      type(c_ptr), value :: rdf
      character(kind=c_char), intent(in) :: name(*)
      integer(c_size_t), value :: index
      type(c_ptr), intent(inout) :: text
    end function
    type(c_ptr) function gofr_warning(rdf, index) bind(c)
      import
      type(c_ptr), value :: rdf
      integer(c_size_t), value :: index
    end function
    integer(c_int) function gofr_save(rdf, path) bind(c)
      import
      type(c_ptr), value :: rdf
      character(kind=c_char), intent(in) :: path(*)
    end function
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! `options` are those of the command line, as in "exclude=molecule". The arrays have a value for
  ! each atom, and `bonds` a column of two atoms for each bond.
  subroutine create(self, rmax, bins, options, types, residues, molecules, masses, bonds, stat, errmsg)
    class(gofr_rdf), intent(inout) :: self
    real(c_double), intent(in) :: rmax
    integer, intent(in) :: bins
    character(*), intent(in), optional :: options(:)
    integer(c_int32_t), intent(in), optional, contiguous, target :: types(:), residues(:), molecules(:)
    real(c_double), intent(in), optional, contiguous, target :: masses(:)
    integer(c_int32_t), intent(in), optional :: bonds(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(topology_t), allocatable :: topology
    integer(c_int32_t), allocatable, target :: from_zero(:, :)
    integer, allocatable :: sizes(:)
    type(list_t), target :: list
    type(c_ptr) :: made

    allocate (topology, sizes(0))
    if (present(types)) call take(c_loc(types), size(types), topology%types)
    if (present(residues)) call take(c_loc(residues), size(residues), topology%residues)
    if (present(molecules)) call take(c_loc(molecules), size(molecules), topology%molecules)
    if (present(masses)) call take(c_loc(masses), size(masses), topology%masses)
    if (refused(any(sizes /= topology%atoms), &
                "types, residues, molecules and masses need a value for each atom", stat, errmsg)) return
    if (present(bonds)) then
      if (refused(size(bonds, 1) /= 2 .or. any(bonds < 1 .or. bonds > topology%atoms), &
                  "bonds need the shape (2, bonds), and atoms from 1 to the size of types or of " &
                  //"another array of the atoms", stat, errmsg)) return
      from_zero = bonds - 1
      topology%bonds = size(bonds, 2)
      if (size(bonds) > 0) topology%bonded_atoms = c_loc(from_zero)
    end if
    if (size(sizes) == 0) deallocate (topology)
    call fill(list, options)
    call check(gofr_create(rmax, int(bins, c_int64_t), list%starts, topology, made), stat, errmsg)
    call adopt(self, made)
  contains
    subroutine take(start, count, member)
      type(c_ptr), value :: start
      integer, intent(in) :: count
      type(c_ptr), intent(out) :: member
      member = start
      sizes = [sizes, count]
      topology%atoms = count
    end subroutine
  end subroutine

  ! Counts a trajectory. The RDF takes no further frames, but can be merged into one that does.
  subroutine from_files(self, files, options, stat, errmsg)
    class(gofr_rdf), intent(inout) :: self
    character(*), intent(in) :: files(:)
    character(*), intent(in), optional :: options(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(list_t), target :: paths, list
    type(c_ptr) :: made
    call fill(paths, files)
    call fill(list, options)
    call check(gofr_from_files(paths%starts, list%starts, made), stat, errmsg)
    call adopt(self, made)
  end subroutine

  ! Reads a .json result. That RDF too takes no further frames.
  subroutine load(self, path, stat, errmsg)
    class(gofr_rdf), intent(inout) :: self
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: made
    call check(gofr_load(trim(path)//c_null_char, made), stat, errmsg)
    call adopt(self, made)
  end subroutine

  ! If none was made, the old one stays.
  subroutine adopt(self, made)
    class(gofr_rdf), intent(inout) :: self
    type(c_ptr), intent(in) :: made
    if (.not. c_associated(made)) return
    call self%destroy()
    self%handle = made
  end subroutine

  subroutine destroy(self)
    class(gofr_rdf), intent(inout) :: self
    call gofr_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

  ! Adds all of the frames or none. `xyz`, and the neighbours `others`, are (3, atoms) or
  ! (3, atoms, frames). `cell` is three lengths, three vectors as columns, or (3, 3, frames).
  subroutine accumulate_doubles(self, xyz, cell, others, periodic, stat, errmsg)
    class(gofr_rdf), intent(inout) :: self
    real(c_double), intent(in), contiguous, target :: xyz(..)
    real(c_double), intent(in), contiguous, target :: cell(..)
    real(c_double), intent(in), contiguous, target, optional :: others(..)
    logical, intent(in), optional :: periodic(3)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(positions_t), allocatable :: second
    real(c_double), pointer :: numbers(:)
    if (present(others)) second = sized(positions_t(doubles=c_loc(others)), shape(others))
    call c_f_pointer(c_loc(cell), numbers, [size(cell)])
    call add(self, sized(positions_t(doubles=c_loc(xyz)), shape(xyz)), second, numbers, shape(cell), &
             periodic, stat, errmsg)
  end subroutine

  subroutine accumulate_floats(self, xyz, cell, others, periodic, stat, errmsg)
    class(gofr_rdf), intent(inout) :: self
    real(c_float), intent(in), contiguous, target :: xyz(..), cell(..)
    real(c_float), intent(in), contiguous, target, optional :: others(..)
    logical, intent(in), optional :: periodic(3)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(positions_t), allocatable :: second
    real(c_float), pointer :: numbers(:)
    if (present(others)) second = sized(positions_t(floats=c_loc(others)), shape(others))
    call c_f_pointer(c_loc(cell), numbers, [size(cell)])
    call add(self, sized(positions_t(floats=c_loc(xyz)), shape(xyz)), second, real(numbers, c_double), &
             shape(cell), periodic, stat, errmsg)
  end subroutine

  ! It has no frames if the shape is wrong.
  type(positions_t) function sized(start, extents)
    type(positions_t), intent(in) :: start
    integer, intent(in) :: extents(:)
    sized = start
    if (size(extents) < 2 .or. size(extents) > 3) return
    if (extents(1) /= 3) return
    sized%atoms = extents(2)
    sized%frames = product(extents(3:))
  end function

  subroutine add(self, first, second, numbers, extents, periodic, stat, errmsg)
    class(gofr_rdf), intent(inout) :: self
    type(positions_t), intent(in) :: first
    type(positions_t), intent(in), optional :: second
    real(c_double), intent(in) :: numbers(:)
    integer, intent(in) :: extents(:)
    logical, intent(in), optional :: periodic(3)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(cell_t), allocatable :: cells(:)
    logical :: misshapen
    integer :: k

    misshapen = first%frames == 0
    if (present(second)) misshapen = misshapen .or. second%frames == 0
    if (refused(misshapen, "positions need the shape (3, atoms) or (3, atoms, frames)", stat, errmsg)) return
    if (refused(size(extents) < 1 .or. size(extents) > 3 .or. any(extents(:min(2, size(extents))) /= 3), &
                "a cell needs the shape (3), (3, 3) or (3, 3, frames)", stat, errmsg)) return
    allocate (cells(product(extents(3:))))
    if (size(extents) == 1) then
      do k = 1, 3
        cells(1)%vectors(k, k) = numbers(k)
      end do
    end if
    do k = 1, size(cells)
      if (size(extents) > 1) cells(k)%vectors = reshape(numbers(9*k - 8:9*k), [3, 3])
      if (present(periodic)) cells(k)%open = .not. periodic
    end do
    call check(gofr_accumulate(self%handle, first, second, cells, size(cells, kind=c_size_t)), stat, errmsg)
  end subroutine

  ! Adds the frames of another RDF that counts the same thing.
  subroutine merge_other(self, other, stat, errmsg)
    class(gofr_rdf), intent(inout) :: self
    type(gofr_rdf), intent(in) :: other
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(gofr_merge(self%handle, other%handle), stat, errmsg)
  end subroutine

  ! Forgets all frames.
  subroutine reset(self, stat, errmsg)
    class(gofr_rdf), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(gofr_reset(self%handle), stat, errmsg)
  end subroutine

  ! Writes a .dat, .csv, .xvg, .json or .svg file, whole or not at all.
  subroutine save(self, path, stat, errmsg)
    class(gofr_rdf), intent(in) :: self
    character(*), intent(in) :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call check(gofr_save(self%handle, trim(path)//c_null_char), stat, errmsg)
  end subroutine

  integer(c_size_t) function frames(self, stat, errmsg)
    class(gofr_rdf), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    frames = 0
    call check(gofr_frames(self%handle, frames), stat, errmsg)
  end function

  ! How many curves g(r) it holds: one for each pair of selections, site and window.
  integer function curve_count(self, stat, errmsg)
    class(gofr_rdf), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_size_t) :: count
    count = 0
    call check(gofr_size(self%handle, count), stat, errmsg)
    curve_count = int(count)
  end function

  ! A column of a curve, by default the first, such as "r" or "g". It is empty if the call fails.
  function column(self, name, curve, stat, errmsg) result(values)
    class(gofr_rdf), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in), optional :: curve
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(c_double), allocatable :: values(:)
    real(c_double), pointer :: held(:)
    type(c_ptr) :: start
    integer(c_size_t) :: index, count
    integer(c_int) :: status
    allocate (values(0))
    if (.not. found(self, curve, index, stat, errmsg)) return
    status = gofr_column(self%handle, trim(name)//c_null_char, index, start, count)
    call check(status, stat, errmsg)
    if (status /= gofr_ok) return
    if (count == 0) return
    call c_f_pointer(start, held, [count])
    values = held
  end function

  ! A single number, such as "first_shell.peak_r". It is NaN if the frames do not give it.
  real(c_double) function value(self, name, curve, stat, errmsg)
    class(gofr_rdf), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in), optional :: curve
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_size_t) :: index
    value = 0
    if (.not. found(self, curve, index, stat, errmsg)) return
    call check(gofr_value(self%handle, trim(name)//c_null_char, index, value), stat, errmsg)
  end function

  ! A curve's "ref", "sel", "site" or "window".
  function label(self, name, curve, stat, errmsg) result(text)
    class(gofr_rdf), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in), optional :: curve
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    type(c_ptr) :: start
    integer(c_size_t) :: index
    start = c_null_ptr
    if (found(self, curve, index, stat, errmsg)) then
      call check(gofr_label(self%handle, trim(name)//c_null_char, index, start), stat, errmsg)
    end if
    text = text_at(start)
  end function

  ! What the caller should know. It is empty past the last.
  function warning(self, number) result(text)
    class(gofr_rdf), intent(in) :: self
    integer, intent(in) :: number
    character(:), allocatable :: text
    text = text_at(gofr_warning(self%handle, int(number - 1, c_size_t)))
  end function

  logical function found(self, curve, index, stat, errmsg)
    class(gofr_rdf), intent(in) :: self
    integer, intent(in), optional :: curve
    integer(c_size_t), intent(out) :: index
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: count
    index = 0
    if (present(curve)) index = curve - 1
    count = self%size(stat, errmsg)
    found = count > 0
    if (found) found = .not. refused(index < 0 .or. index >= count, &
                                     "there is no such curve: they count from 1 to size()", stat, errmsg)
  end function

  subroutine fill(list, texts)
    type(list_t), intent(out), target :: list
    character(*), intent(in), optional :: texts(:)
    integer :: k, length
    list%starts = [c_null_ptr]
    if (.not. present(texts)) return
    allocate (list%letters(len(texts) + 1, size(texts)), source=c_null_char)
    do k = size(texts), 1, -1
      length = len_trim(texts(k))
      list%letters(:length, k) = transfer(texts(k), c_null_char, length)
      list%starts = [c_loc(list%letters(1, k)), list%starts]
    end do
  end subroutine

  function text_at(start) result(text)
    type(c_ptr), intent(in) :: start
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    text = ""
    if (.not. c_associated(start)) return
    call c_f_pointer(start, letters, [strlen(start)])
    text = transfer(letters, repeat(" ", size(letters)))
  end function

  subroutine check(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(stat)) stat = gofr_ok
    if (status /= gofr_ok) call fail(int(status), text_at(gofr_message()), stat, errmsg)
  end subroutine

  logical function refused(wrong, message, stat, errmsg)
    logical, intent(in) :: wrong
    character(*), intent(in) :: message
    integer, intent(inout), optional :: stat
    character(*), intent(inout), optional :: errmsg
    refused = wrong
    if (wrong) call fail(gofr_usage_error, message, stat, errmsg)
  end function

  subroutine fail(status, message, stat, errmsg)
    integer, intent(in) :: status
    character(*), intent(in) :: message
    integer, intent(inout), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (.not. present(stat)) error stop "gofr: "//message
    stat = status
    if (present(errmsg)) errmsg = message
  end subroutine

end module
