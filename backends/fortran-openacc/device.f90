! Finds OpenACC's devices, and whether a region really runs on one.
module gofr_device
  use gofr_pairs, only: c_int, host
  use openacc
  implicit none

contains

  ! The current device belongs to a thread, and any thread may call a kernel.
  subroutine select_device(number)
    integer, intent(in) :: number
    call acc_set_device_num(max(number, 0), merge(acc_device_host, acc_device_not_host, number == host))
  end subroutine

  pure logical function is_on_gpu()
    !$acc routine seq
    ! The module's own declaration does not say that it is pure.
    interface
      pure integer(c_int) function on_device(kind) bind(c, name="acc_on_device")
        import :: c_int
        !$acc routine seq
        integer(c_int), value :: kind
      end function
    end interface
    is_on_gpu = on_device(acc_device_not_host) /= 0
  end function

  integer(c_int) function gofr_count_gpus() bind(c)
    gofr_count_gpus = acc_get_num_devices(acc_device_not_host)
  end function

  integer(c_int) function gofr_runs_on_gpu(number) bind(c)
    integer(c_int), value :: number
    logical :: on_gpu
    call select_device(number)
    !$acc parallel num_gangs(1) copyout(on_gpu)
    on_gpu = is_on_gpu()
    !$acc end parallel
    gofr_runs_on_gpu = merge(1, 0, on_gpu)
  end function

end module
