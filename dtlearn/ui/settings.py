"""A widget for any setting of the recipe."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, get_type_hints

import streamlit as st

from dtlearn.data.table import Table
from dtlearn.engine.recipe import SETTINGS, Recipe
from dtlearn.explain.settings import choice_text, choices_of
from dtlearn.i18n import InputError, _
from dtlearn.ui.widgets import bound, labelled

WHOLE = [name for name, kind in get_type_hints(Recipe).items() if kind in (int, int | None)]


def row_numbers(text: str, most: int) -> list[int]:
    numbers: set[int] = set()
    for part in filter(None, re.split(r"[\s,，、;]+", text)):
        span = re.fullmatch(r"(\d{1,7})(?:[-–~](\d{1,7}))?", part)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= most:
            raise InputError(_("“{text}” is not a row number or range from 1 to {most}.", text=part, most=most))
        numbers.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return sorted(numbers)


def setting_widgets(
    names: Iterable[str], recipe: Recipe, table: Table, change: Callable[..., object], key: str = "set"
) -> None:
    for name in sorted(names, key=lambda name: isinstance(getattr(recipe, name), bool)):  # tick boxes last
        words, value = SETTINGS[name], getattr(recipe, name)

        def changed(new: Any, name: str = name) -> None:
            change(**{name: row_numbers(new, int(table.numbers.max())) if name == "validation_rows" else new})

        widget = partial(bound, label=_(words.label), key=f"{key}-{name}", change=changed)
        with st.container(gap=None):
            if choices_of(name):
                widget(
                    st.selectbox,
                    value=value,
                    **labelled(choices_of(name), partial(choice_text, name)),
                )
            elif isinstance(value, bool):
                widget(st.checkbox, value=value)
            elif name == "attribute_order":
                widget(
                    st.multiselect,
                    value=[own for own in value if own in table.names],
                    options=table.names,
                    placeholder="—",
                )
            elif name == "validation_rows":
                widget(st.text_input, value=", ".join(map(str, value)))
            else:
                kind = int if name in WHOLE else float
                number = partial(st.number_input, value=None) if getattr(Recipe, name) is None else st.number_input
                widget(
                    number,
                    value=None if value is None else kind(value),
                    min_value=kind(0),
                    step=kind(words.step),
                    format="%d" if name in WHOLE else "%g",
                )
            st.caption(_(words.help))
