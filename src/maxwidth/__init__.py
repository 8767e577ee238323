"""Cut-offs with a safety margin and a guarantee that survives the search."""

import lazy_loader as _lazy_loader

from maxwidth._migrations import pickles as _old_pickles
from maxwidth._version import VERSION as _VERSION

__version__ = _VERSION
_old_pickles.register()

# The public names are listed in __init__.pyi. Each is imported on first use, so that nobody waits for scikit-learn
# who does not need it.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
