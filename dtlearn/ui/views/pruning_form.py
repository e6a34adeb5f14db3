"""The Prune page's choice of method.

While pruning is off the page previews one, and the others keep the unpruned tree.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dtlearn.criteria import CRITERIA
from dtlearn.engine.recipe import STOPPING, settings_of
from dtlearn.explain.settings import choice_text
from dtlearn.i18n import _
from dtlearn.learning.learn import needs_validation
from dtlearn.lesson.lesson import Lesson
from dtlearn.lesson.sources import uploaded_labelled_rows
from dtlearn.pruning import PRUNERS, pruners_for
from dtlearn.ui.changes import adjust, adopt
from dtlearn.ui.links import link_settings, settings_text
from dtlearn.ui.memory import remember, shared
from dtlearn.ui.settings import setting_widgets
from dtlearn.ui.state import session
from dtlearn.ui.widgets import action, bound, labelled, uploader


def _adjusted(lesson: Lesson, settings: dict[str, Any]) -> Lesson:
    """Chosen validation rows go with their method: left on, they would shrink the training rows unseen."""
    lesson = lesson.adjusted(**settings)
    if needs_validation(lesson.recipe):
        return lesson
    return replace(lesson, settings={name: own for name, own in lesson.settings.items() if name != "validation_rows"})


def _previewing(chosen: Lesson, settings: dict[str, Any]) -> Lesson:
    return remember(chosen, repr(settings), lambda: shared(_adjusted(chosen, settings)))


def shown_lesson(chosen: Lesson) -> Lesson:
    now, regression = session(), chosen.data.table.regression
    if now.kept.get("preview-of") != (subject := (now.table, chosen.algorithm, regression)):
        # Each algorithm's own method. ID3 has none: REP is the easiest by hand, but leaves a large tree large.
        by_hand = len(chosen.data.table) <= 200
        usual = CRITERIA[chosen.recipe.criterion].pruner or ("rep" if by_hand or regression else "ebp")
        method = linked if (linked := now.linked.get("method")) in pruners_for(regression) else usual
        now.kept |= {"preview-of": subject, "preview": {"prune": method}}
        wanted = link_settings(now.linked.pop("options", "{}")) | now.kept["preview"]
        _previewing(chosen, wanted)  # refuses a value that won't do
        now.kept["preview"] = wanted
    if chosen.recipe.prune != "none":
        return chosen
    preview = now.kept["preview"]
    options = {name: own for name, own in preview.items() if name in PRUNERS[preview["prune"]].settings}
    now.address |= {"method": preview["prune"], "options": settings_text(options)}
    return _previewing(chosen, preview)


def method_form(chosen: Lesson, lesson: Lesson) -> None:
    store, table = session().kept, chosen.data.table

    def change(**settings: Any) -> None:
        wanted = store["preview"] | {"prune": lesson.recipe.prune} | settings
        _previewing(chosen, wanted)  # refuses a value that won't do
        store["preview"] = wanted
        if chosen.recipe.prune != "none":
            adopt(_adjusted(chosen, settings))

    def use_validation(name: str, content: bytes) -> None:
        adopt(replace(chosen, validation=uploaded_labelled_rows(name, content, chosen.data)))

    method = bound(
        st.selectbox,
        _("Pruning method"),
        "method",
        lesson.recipe.prune,
        lambda own: change(prune=own),
        width=220,
        label_visibility="collapsed",
        **labelled(pruners_for(table.regression), partial(choice_text, "prune")),
    )
    with st.popover(_("Options"), disabled=not PRUNERS[method].settings):
        names = [name for name in PRUNERS[method].settings if name != "validation_rows" or lesson.validation is None]
        setting_widgets(names, lesson.recipe, table, change)
        if lesson.validation is not None:
            action(_("Remove the validation file"), lambda: adopt(replace(chosen, validation=None)))
        elif needs_validation(lesson.recipe):
            uploader(_("Upload validation rows"), "validation", use_validation)
    with st.popover(_("Stop early")):
        setting_widgets(
            [name for name in settings_of(STOPPING) if name != "chi_square" or not table.regression],
            lesson.recipe,
            table,
            adjust,
        )


def use_everywhere(chosen: Lesson, lesson: Lesson) -> None:
    bound(
        st.toggle,
        _("Use on every page"),
        "pruning",
        chosen.recipe.prune != "none",
        lambda on: adopt(lesson if on else _adjusted(chosen, {"prune": "none"})),
        disabled=lesson.recipe.prune == "none",
    )
