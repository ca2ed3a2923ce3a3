! A Lennard-Jones liquid in reduced units, which gathers its g(r) as it runs.
program md
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use gofr
  implicit none

  integer, parameter :: side = 6, atoms = side**3
  real(dp), parameter :: density = 0.8_dp, temperature = 1, time_step = 0.005_dp, range = 2.5_dp
  real(dp), parameter :: box = side/density**(1/3.0_dp)
  real(dp) :: x(3, atoms), v(3, atoms)
  type(gofr_rdf) :: rdf
  integer :: i, step

  do i = 0, atoms - 1
    x(:, i + 1) = mod([i, i/side, i/side**2], side)*box/side
    v(:, i + 1) = sin(real(i*i + [0, 1, 2], dp))
  end do

  call rdf%create(rmax=3.0_dp, bins=60, options=["backend=simd"])

  do step = 1, 1500
    call kick()
    v = v*sqrt(3*temperature*atoms/sum(v**2))
    x = x + time_step*v
    ! The lattice has melted after 500 steps.
    if (step > 500 .and. mod(step, 10) == 0) call rdf%accumulate(x, cell=[box, box, box])
  end do

  call rdf%save("g.dat")
  print "(a, i0)", "frames ", rdf%frames()
  print "(a, f0.3)", "peak ", rdf%value("first_shell.peak_r")
  print "(a, f0.3)", "neighbours ", rdf%value("first_shell.coordination")
  call rdf%destroy()

contains

  subroutine kick()
    real(dp) :: d(3), r2
    integer :: a, b
    do a = 1, atoms
      do b = 1, a - 1
        d = x(:, a) - x(:, b)
        d = d - box*anint(d/box)
        r2 = sum(d**2)
        if (r2 > range**2) cycle
        d = time_step*(48/r2**7 - 24/r2**4)*d
        v(:, a) = v(:, a) + d
        v(:, b) = v(:, b) - d
      end do
    end do
  end subroutine

end program
