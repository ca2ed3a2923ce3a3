# scripts/test-package builds this against an installed gofr.
cmake_minimum_required(VERSION 3.25)
project(module_test Fortran)
find_package(gofr REQUIRED)
add_executable(module_test module_test.f90)
target_link_libraries(module_test PRIVATE gofr::fortran)
