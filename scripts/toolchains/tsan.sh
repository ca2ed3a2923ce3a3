# shellcheck shell=bash
# g++ brings the library of ThreadSanitizer along.
