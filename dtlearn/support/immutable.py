"""Arrays that can't be written to, for objects that visitors and threads share."""

from typing import Any

import numpy as np


def read_only(array: np.ndarray) -> np.ndarray:
    """A view, so that whoever lent us the array can still write to it."""
    view = array.view()
    view.flags.writeable = False
    return view


class ReadOnlyArrays:
    """A base for frozen dataclasses, which would otherwise still let their arrays be changed in place."""

    def __post_init__(self: Any) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray) and value.flags.writeable:
                vars(self)[name] = read_only(value)
