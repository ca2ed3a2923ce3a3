"""The radial distribution function g(r), with the same exact counts on the CPU and on a GPU.

`compute` reads trajectory files, and `RDF` takes arrays. Both give a `Result`, which can be
plotted, saved, and read again with `load`. `gofr.mdanalysis.InterRDF` stands in for MDAnalysis's.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from . import _core
from ._compute import compute
from ._curves import Angles, Bulk, Curves, Cutoff, Shell, Species, Total, Window
from ._errors import Error, InputWarning, NoDeviceError, UsageError, VerificationError
from ._rdf import RDF
from ._result import Result, load, merge

__all__ = [
    "RDF",
    "Angles",
    "Bulk",
    "Curves",
    "Cutoff",
    "Error",
    "InputWarning",
    "NoDeviceError",
    "Result",
    "Shell",
    "Species",
    "Total",
    "UsageError",
    "VerificationError",
    "Window",
    "backends",
    "compute",
    "load",
    "merge",
]
__version__ = _core.version


def backends() -> dict[str, list[str]]:
    """The backends of this build, each with the devices that it finds."""
    return _core.backends()


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


# Tracebacks and pickles then name what will stay, and not the private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__


if TYPE_CHECKING:
    from . import mdanalysis as mdanalysis
else:

    def __getattr__(name: str) -> ModuleType:
        # MDAnalysis is optional, and slow to import.
        if name == "mdanalysis":
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
