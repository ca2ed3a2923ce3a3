// What flang's host code calls for CUDA Fortran, and the functions of cudafor.cuf, on NVIDIA's
// driver. It takes the place of flang's own library for this, which Debian does not ship.
#include <ISO_Fortran_binding.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "gofr/core/gpu_names.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): these names are flang's.

// `allocate` and `deallocate` look up an array's allocator here. It is private to flang's runtime.
namespace Fortran::runtime {
struct Allocator_t {
  void* (*allocate)(std::size_t, std::int64_t*);
  void (*release)(void*);
};
struct AllocatorRegistry {
  void Register(int, Allocator_t);
};
extern AllocatorRegistry allocatorRegistry;
}  // namespace Fortran::runtime

extern "C" {
struct NamedKernel {
  const void* stub;
  const char* name;
};
// The script `compile` writes these two. The table ends with a null entry.
extern const char gofr_cuf_ptx[];
extern const NamedKernel gofr_cuf_kernels[];

void gofr_fail(const char* message, int length);
int _FortranAAllocatableAllocate(CFI_cdesc_t*, std::int64_t*, bool, const void*, const char*, int,
                                 void*);
}

namespace {

// This is CUDA's own number.
constexpr int invalid_value = 1;

thread_local int last_error = 0;
thread_local bool has_device = false;

/// Calls a function of the driver, and notes any error for cudaGetLastError.
template <class... Arguments>
int driver(const char* name, Arguments... arguments) {
  const int status = gofr::call_driver(gofr::nvidia_function(name), arguments...);
  if (status != 0) last_error = status;
  return status;
}

int set_device(int number) {
  void* context = nullptr;
  int status = driver("cuInit", 0U);
  if (status == 0) status = driver("cuDevicePrimaryCtxRetain", &context, number);
  if (status == 0) status = driver("cuCtxSetCurrent", context);
  has_device = status == 0;
  return status;
}

/// As in NVIDIA's runtime, a thread that has chosen no device gets the first.
int start() {
  return has_device ? 0 : set_device(0);
}

void* allocate(std::size_t bytes, std::int64_t* /*stream*/) {
  void* data = nullptr;
  if (start() == 0) driver("cuMemAlloc_v2", &data, std::max<std::size_t>(bytes, 1));
  return data;
}

void release(void* data) {
  driver("cuMemFree_v2", data);
}

/// An assignment has no status to return, so its error goes straight to the backend.
void fail_to_copy(int status) {
  last_error = status;
  const std::string message =
      "could not copy to or from the GPU: " + gofr::describe_nvidia_status(status);
  gofr_fail(message.data(), static_cast<int>(message.size()));
}

// The endings _ptds and _ptsz give each thread a default stream of its own, as NVIDIA's compilers
// do on request. One thread's copies then overlap another's kernel.
void copy(void* to, const void* from, std::size_t bytes) {
  if (const int status = driver("cuMemcpy_ptds", to, from, bytes); status != 0)
    fail_to_copy(status);
}

/// Returns −1 for an array that cannot be copied in one piece.
std::int64_t bytes_of(const CFI_cdesc_t* array) {
  if (array->base_addr == nullptr || (array->rank > 0 && CFI_is_contiguous(array) == 0)) return -1;
  auto bytes = static_cast<std::int64_t>(array->elem_len);
  for (int axis = 0; axis < array->rank; ++axis) bytes *= array->dim[axis].extent;
  return bytes;
}

void copy(const CFI_cdesc_t* to, const CFI_cdesc_t* from) {
  if (bytes_of(to) < 0 || bytes_of(to) != bytes_of(from)) return fail_to_copy(invalid_value);
  copy(to->base_addr, from->base_addr, bytes_of(to));
}

/// The driver compiles the PTX for each device as it is first used there.
int find_kernel(const void* stub, void*& kernel) {
  static void* library = nullptr;
  static const int loaded = driver("cuLibraryLoadData", &library, gofr_cuf_ptx, nullptr, nullptr,
                                   0U, nullptr, nullptr, 0U);
  if (loaded != 0) return last_error = loaded;
  const NamedKernel* named = gofr_cuf_kernels;
  while (named->stub != nullptr && named->stub != stub) ++named;
  return driver("cuLibraryGetKernel", &kernel, library, named->name);
}

// flang's number for the allocator of `device` arrays.
constexpr int device_allocator = 2;

}  // namespace

extern "C" {

int gofr_cuf_count_devices(int* count) {
  const int status = driver("cuInit", 0U);
  return status != 0 ? status : driver("cuDeviceGetCount", count);
}

int gofr_cuf_set_device(int number) {
  last_error = 0;
  return set_device(number);
}

int gofr_cuf_synchronize() {
  return driver("cuCtxSynchronize");
}

int gofr_cuf_take_error() {
  return std::exchange(last_error, 0);
}

void gofr_cuf_describe(int status, char* text, int length) {
  std::fill_n(text, length, ' ');
  gofr::describe_nvidia_status(status).copy(text, length);
}

// device.ll has the GPU's answer.
int on_device() {
  return 0;
}

int _FortranACUFAllocatableAllocate(CFI_cdesc_t* array, std::int64_t* stream, bool* /*pinned*/,
                                    bool has_stat, const void* message, const char* file, int line,
                                    bool /*on_device*/) {
  [[maybe_unused]] static const bool registered =
      (Fortran::runtime::allocatorRegistry.Register(device_allocator, {allocate, release}), true);
  return _FortranAAllocatableAllocate(array, stream, has_stat, message, file, line, nullptr);
}

void* _FortranACUFMemAlloc(std::size_t bytes, unsigned /*kind*/, const char* /*file*/,
                           int /*line*/) {
  return allocate(bytes, nullptr);
}

void _FortranACUFMemFree(void* data, unsigned /*kind*/, const char* /*file*/, int /*line*/) {
  release(data);
}

// The script `compile` has put the descriptors on the stack.
void _FortranACUFFreeDescriptor(void* /*descriptor*/, const char* /*file*/, int /*line*/) {}

void _FortranACUFDataTransferPtrPtr(void* to, void* from, std::size_t bytes, unsigned /*way*/,
                                    const char* /*file*/, int /*line*/) {
  copy(to, from, bytes);
}

void _FortranACUFDataTransferDescDesc(CFI_cdesc_t* to, CFI_cdesc_t* from, unsigned /*way*/,
                                      const char* /*file*/, int /*line*/) {
  copy(to, from);
}

void _FortranACUFDataTransferDescDescNoRealloc(CFI_cdesc_t* to, CFI_cdesc_t* from, unsigned /*way*/,
                                               const char* /*file*/, int /*line*/) {
  copy(to, from);
}

void _FortranACUFLaunchKernel(const void* stub, std::intptr_t blocks_x, std::intptr_t blocks_y,
                              std::intptr_t blocks_z, std::intptr_t threads_x,
                              std::intptr_t threads_y, std::intptr_t threads_z,
                              std::int64_t* stream, std::int32_t shared_bytes, void** arguments,
                              void** extra) {
  void* kernel = nullptr;
  if (start() != 0 || find_kernel(stub, kernel) != 0) return;
  const auto size = [](std::intptr_t number) { return static_cast<unsigned>(number); };
  driver("cuLaunchKernel_ptsz", kernel, size(blocks_x), size(blocks_y), size(blocks_z),
         size(threads_x), size(threads_y), size(threads_z), size(shared_bytes),
         stream != nullptr ? *stream : 0, arguments, extra);
}

}  // extern "C"

// NOLINTEND(bugprone-reserved-identifier)
