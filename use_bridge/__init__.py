"""Run the real USE compiler on OCL constraints: text in, verdicts out.

```python
with UseShell() as use:
    (verdict,) = use.check("model Shop class Item end", ["context Item inv: price > 0"])
verdict.category  # Category.UNDEFINED_OPERATION
```
"""

from importlib import import_module
from typing import TYPE_CHECKING

from use_bridge.categories import Category
from use_bridge.errors import UseError, UseModelError, UseUnavailableError

if TYPE_CHECKING:
    from use_bridge.installation import UseInstallation, find_use
    from use_bridge.shell import UseShell, UseVerdict

__all__ = [
    "Category",
    "UseError",
    "UseInstallation",
    "UseModelError",
    "UseShell",
    "UseUnavailableError",
    "UseVerdict",
    "find_use",
]

# Loaded on demand: a program that only needs the categories should not pay for `subprocess`.
_MODULES = {
    "UseInstallation": "installation",
    "find_use": "installation",
    "UseShell": "shell",
    "UseVerdict": "shell",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
