! Standard Fortran has no words for devices. Only nvfortran sends its loops to one, and can be asked
! through OpenACC.
module gofr_device
  use gofr_pairs, only: batch_t, c_int, host
#ifdef __NVCOMPILER
  use openacc
#endif
  implicit none

contains

  ! There are no atomics either, so the work is cut into slices that each have counts of their own.
  integer function count_slices(batch)
    type(batch_t), intent(in) :: batch
    count_slices = min(merge(batch%threads, 2**16, batch%device == host), batch%tiles)
    count_slices = max(1, min(count_slices, 2**27 / (batch%bins%count + 1) / batch%histograms))
#ifdef __NVCOMPILER
    call acc_set_device_num(batch%device, acc_device_nvidia)
#endif
  end function

  pure logical function is_on_gpu()
    is_on_gpu = .false.
#ifdef __NVCOMPILER
    is_on_gpu = acc_on_device(acc_device_not_host)
#endif
  end function

  integer(c_int) function gofr_count_gpus() bind(c)
    gofr_count_gpus = 0
#ifdef __NVCOMPILER
    gofr_count_gpus = acc_get_num_devices(acc_device_nvidia)
#endif
  end function

  integer(c_int) function gofr_runs_on_gpu(number) bind(c)
    integer(c_int), value :: number
    logical :: on_gpu(1)
    integer :: i
    do concurrent (i = 1:1)
      on_gpu(i) = is_on_gpu()
    end do
    gofr_runs_on_gpu = merge(1, 0, on_gpu(1) .and. number /= host)
  end function

end module
