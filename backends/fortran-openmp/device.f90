! Finds OpenMP's devices, and whether a region really runs on one.
module gofr_device
  use gofr_pairs, only: batch_t, c_int, host, tile_t
  use omp_lib
  implicit none

  ! Shorter rows of partners are not worth waking a team's other threads for.
  integer, parameter :: many_partners = 1024
  ! On a GPU, GCC makes each thread a warp, and gives its lanes to a simd loop. For nvfortran each
  ! thread is a lane.
#ifdef __NVCOMPILER
  integer, parameter :: gpu_threads = 128
#else
  integer, parameter :: gpu_threads = 4
#endif

contains

  ! Returns the number for the device clause. The host has a number too.
  integer function device_of(batch)
    type(batch_t), intent(in) :: batch
    device_of = merge(omp_get_initial_device(), batch%device, batch%device == host)
  end function

  integer function team_size(batch, tiles)
    type(batch_t), intent(in) :: batch
    type(tile_t), intent(in) :: tiles(batch%tiles)
    team_size = merge(batch%threads, gpu_threads, batch%device == host)
    if (maxval(tiles%last_partner - tiles%first_partner) <= many_partners) team_size = 1
  end function

  pure logical function is_on_gpu()
    !$omp declare target
    ! The module's own declaration does not say that it is pure.
    interface
      pure integer(c_int) function on_host() bind(c, name="omp_is_initial_device")
        import :: c_int
        !$omp declare target
      end function
    end interface
    is_on_gpu = on_host() == 0
  end function

  integer(c_int) function gofr_count_gpus() bind(c)
    gofr_count_gpus = omp_get_num_devices()
  end function

  integer(c_int) function gofr_runs_on_gpu(number) bind(c)
    integer(c_int), value :: number
    logical :: on_gpu
    !$omp target device(number) map(from: on_gpu)
    on_gpu = is_on_gpu()
    !$omp end target
    gofr_runs_on_gpu = merge(1, 0, on_gpu)
  end function

end module
