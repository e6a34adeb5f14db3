"""The docs' commands and examples run, and their links and lists are whole."""

import re
import shlex

import pytest

from dtlearn.data.grid import Reading
from dtlearn.data.reading.columns import Typing
from dtlearn.engine.recipe import SETTINGS
from dtlearn.learning.presets import PRESETS
from tests.helpers import ROOT, run

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
EXAMPLES = [
    pytest.param(kind, code, id=f"{page.name}-{kind}")
    for page in PAGES
    for kind, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    if kind == "python" or code.startswith("dtlearn ")
]


@pytest.mark.parametrize(("kind", "code"), EXAMPLES)
def test_examples(kind, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if kind == "python":
        exec(code, scope := {})
        assert (scope["tree"] if "tree" in scope else scope["search"].best_estimator_).rules()
    for line in code.splitlines() if kind == "sh" else ():
        done = run(*shlex.split(line)[1:])
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_is_documented():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = {*SETTINGS, *PRESETS, *vars(Reading()), *vars(Typing())} - {"target"}
    assert [name for name in names if f"`{name}`" not in text] == []
