# shellcheck shell=bash
# What the conda package is built with.
install_conda conda rattler-build
