"""Folders in which each file adds one criterion or one pruning method."""

from collections import Counter
from importlib import import_module
from pkgutil import iter_modules
from typing import Any


def discover(package: str, name: str) -> dict[str, Any]:
    """What the package's files define as `name`, by key and in the order of the menus."""
    files = [import_module(f"{package}.{file.name}") for file in iter_modules(import_module(package).__path__)]
    found = [getattr(file, name) for file in files if hasattr(file, name)]
    if repeated := [key for key, times in Counter(plugin.key for plugin in found).items() if times > 1]:
        raise ImportError(f"More than one file in {package} has the key {repeated[0]!r}.")
    return {plugin.key: plugin for plugin in sorted(found, key=lambda plugin: plugin.place)}
