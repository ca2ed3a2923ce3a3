# shellcheck shell=bash
# What the Fortran module and its example are built with.
install_packages gfortran
