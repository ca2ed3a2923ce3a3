"""Exceptions and warnings."""

import sys
import warnings

# Between a user's line and a warning lie gofr's calls, `cached_property` and MDAnalysis's `run`.
_PASSED = ("gofr", "functools", "MDAnalysis")


class Error(ValueError):
    """Bad input, or a failure at run time."""


class UsageError(Error):
    """Arguments that are wrong whatever the data, such as an array's shape."""


class NoDeviceError(Error):
    """The backend that was asked for finds no device."""


class VerificationError(Error):
    """`verify` found counts that differ from the reference's."""


class InputWarning(UserWarning):
    """The input can be used, but perhaps does not mean what was intended."""


def warn(message: str) -> None:
    """Gives an InputWarning that points at the user's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and str(frame.f_globals.get("__name__")).partition(".")[0] in _PASSED:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)
