"""The engine beside scikit-learn and Weka."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtlearn
from benchmarks.tables import GENERATORS, as_arff, table
from benchmarks.timing import header, peak_megabytes, race, row
from dtlearn.api import make_lesson
from dtlearn.learning.evaluate import Plan
from dtlearn.learning.learn import prune

WEKA = Path("/usr/share/java/weka.jar")


def _cases() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any], object]]:
    for rows in (10_000, 100_000):
        for generator in GENERATORS:
            yield f"{rows:,} {generator}", table(rows, generator), {}, "2.5 to 3"
    yield "100,000 nominal", table(100_000, "nominal"), {}, 4
    yield "100,000 nominal, `id3`", table(100_000, "nominal"), {"algorithm": "id3"}, 4
    yield "100,000, 10 classes", table(100_000, classes=10), {}, 1.5
    yield "100,000, regression", table(100_000, classes=0), {}, 2
    yield "100,000, 5% unknown, fractional", table(100_000, unknown=0.05), {"unknown": "fractional"}, 1
    for name in ("breast_cancer", "digits"):
        frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
        yield f"{name}, {len(frame):,} real rows", frame, {}, "none"


def fits() -> None:
    header("Fit (`cart` unless named)", "Ours, s", "scikit-learn, s", "Times as fast", "Target", "Our peak, MB")
    for title, frame, options, target in _cases():
        ours = partial(dtlearn.fit, frame, **{"algorithm": "cart", **options})
        x, y = pd.get_dummies(frame.iloc[:, :-1], dtype="float32"), frame.iloc[:, -1]
        peer = (
            DecisionTreeRegressor()
            if y.dtype.kind == "f"
            else DecisionTreeClassifier(criterion="entropy" if "algorithm" in options else "gini")
        )
        seconds, theirs = race(ours, partial(peer.fit, x, y), rounds=2 if len(frame) > 50_000 else 5)
        row(title, seconds, theirs, theirs / seconds, target, peak_megabytes(ours))


def _weka_seconds(frame: pd.DataFrame) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "table.arff").write_text(as_arff(frame))
        output = subprocess.check_output(
            ["java", "-cp", WEKA, "weka.classifiers.trees.J48", "-t", path, "-no-cv"], text=True
        )
    return float(re.findall(r"build model: ([\d.]+)", output)[0])


def _scored(frame: pd.DataFrame, plan: Plan) -> object:
    return make_lesson(frame, None, "cart").evaluate(plan)


def uses() -> None:
    header("Work", "Ours, s", "Beside", "Theirs, s", "Ours / theirs", "Target")

    def compare(title: str, beside: str, target: str, seconds: float, theirs: float) -> None:
        row(title, seconds, beside, theirs, seconds / theirs, target)

    large = table(100_000)
    if WEKA.exists() and shutil.which("java"):
        compare(
            "`j48`, 100,000 rows",
            "Weka's build time",
            "0.25",
            *race(partial(dtlearn.fit, large, algorithm="j48")),
            _weka_seconds(large),
        )
    iris = datasets.load_iris(as_frame=True).frame
    for title, frame, plan, folds in (
        ("10-fold, 1,000 rows", table(1000), Plan("kfold"), 10),
        ("Leave-one-out, iris", iris, Plan("loo"), LeaveOneOut()),
    ):
        peer = partial(cross_val_score, DecisionTreeClassifier(), frame.iloc[:, :-1], frame.iloc[:, -1], cv=folds)
        compare(title, "`cross_val_score`", "0.5", *race(partial(_scored, frame, plan), peer))
    fit = partial(dtlearn.fit, large, algorithm="cart")
    model = fit()
    compare("Predict 100,000 rows", "our fit", "0.25", *race(partial(model.predict, large), fit))
    held = model.lesson.fit.growth.source.take(np.arange(33_333))
    for method, more in [
        *((name, {}) for name in ("pre", "rep", "pep", "ebp", "mep", "mdl")),
        ("ccp", {"ccp_alpha": 1e-4}),
        ("ccp", {}),
    ]:
        recipe = replace(model.lesson.recipe, prune=method, **more)
        title = f"Prune by `{method}`" + (", choosing α" if method == "ccp" and not more else "")
        compare(
            title,
            "our fit",
            "1",
            *race(lambda recipe=recipe: prune(replace(model.lesson.fit.growth, recipe=recipe), held), fit, rounds=1),
        )
    million = partial(dtlearn.fit, table(1_000_000), algorithm="cart")
    compare(f"1,000,000 rows (peak {peak_megabytes(million)} MB)", "our 100,000", "20", *race(million, fit, rounds=1))
    commands = (
        partial(subprocess.check_output, [sys.executable, *arguments])
        for arguments in (["-m", "dtlearn", "fit", "insurance"], ["-c", "import pandas"])
    )
    compare("`dtlearn fit insurance`", "`import pandas`", "1.5", *race(*commands, rounds=7))
