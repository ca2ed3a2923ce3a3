# shellcheck shell=bash
# What the Python package and the .deb are built with, and scripts/test-package too.
install_packages python3-dev python3-venv git dpkg-dev file
