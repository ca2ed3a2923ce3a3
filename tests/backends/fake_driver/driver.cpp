// Stands in for NVIDIA's driver, and shows one GPU that no runtime can use.
#include <cstdio>

extern "C" {

int cuInit(unsigned /*flags*/) {
  return 0;
}

int cuDeviceGetCount(int* count) {
  *count = 1;
  return 0;
}

int cuDeviceGetName(char* name, int size, int /*device*/) {
  std::snprintf(name, size, "Fake GPU");
  return 0;
}
}
