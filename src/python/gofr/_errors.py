"""Exceptions and warnings, and the library's messages in the terms of Python."""

import re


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


_SPELLINGS = {
    "--cell A B C": "cell=(A, B, C)",
    "--all-images": "all_images=True",
    "-s": "topology=",
    "-n": "index=",
    "; see 'gofr --help'": "",
}
# Text in quotes is the user's own, and stays.
_PARTS = re.compile(
    r"; see 'gofr --help'|(?<!\w)'[^']*'|(?<![^\s(])(--cell A B C|-[sn]|--[a-z-]+)(?![\w/=-]|\.\w)"
)


def reworded(message: bytes) -> str:
    """Names keywords where the message names options of the command line."""

    def spell(match: re.Match[str]) -> str:
        text = match[0]
        keyword = text[2:].replace("-", "_") + "=" if text.startswith("--") else text
        return _SPELLINGS.get(text, keyword)

    return _PARTS.sub(spell, message.decode(errors="backslashreplace"))
