"""Checking users' options against the types of a dataclass."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

from dtlearn.i18n import InputError, _, listed

Settings = TypeVar("Settings")


@cache
def _checker(kind: type) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def _reason(fault: Any) -> str:
    """pydantic words its reasons in English only."""
    reasons = {
        "literal_error": _(
            "it must be one of {choices}", choices=fault.get("ctx", {}).get("expected", "").replace(" or ", ", ")
        ),
        "int": _("it must be a whole number"),
        "float": _("it must be a number"),
        "bool": _("it must be true or false"),
    }
    signs = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
    if bounds := [f"{signs[name]} {bound:g}" for name, bound in fault.get("ctx", {}).items() if name in signs]:
        return _("it must be {bound}", bound=bounds[0])
    return next((reason for kind, reason in reasons.items() if fault["type"].startswith(kind)), fault["msg"])


def name_option(base: Any, name: Any) -> str:
    """With the label that it has on screen, if its field declares one."""
    declared = next((field.metadata.get("setting") for field in fields(base) if field.name == name), None)
    return _("“{label}” ({name})", label=_(declared.label), name=name) if declared else str(name)


def validate_options(base: Settings, changes: Mapping[str, Any]) -> Settings:
    """A dataclass with a user's values in it, each checked against its field's type."""
    if not changes:
        return base
    from pydantic import ValidationError

    for name in changes:
        if name not in vars(base):
            raise InputError(
                _("There is no setting “{name}”. The settings are: {names}.", name=name, names=listed(vars(base), 50))
            )
    try:
        kind: type = type(base)
        return _checker(kind).validate_python({**vars(base), **changes})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            _(
                "“{value}” won't do for {name}: {reason}.",
                value=str(fault["input"])[:60],
                name=name_option(base, fault["loc"][0]),
                reason=_reason(fault),
            )
        ) from None
