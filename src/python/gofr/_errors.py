"""Exceptions and warnings."""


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
