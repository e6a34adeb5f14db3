"""dtlearn's trees as scikit-learn estimators. Needs the `sklearn` extra."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from dtlearn.data.grid import Grid, from_frame, from_objects
from dtlearn.data.reading.columns import ColumnReader, Typing
from dtlearn.data.reading.match import match_rows
from dtlearn.data.table import Column, Table
from dtlearn.engine.predict import outputs
from dtlearn.engine.rules import rules
from dtlearn.explain.wording import rule_text
from dtlearn.learning.learn import learn
from dtlearn.learning.presets import make_recipe

AS_GIVEN = Typing(keep_case=True, keep_na=True)


class _Tree(BaseEstimator):
    """`settings` holds any of dtlearn's other settings. Every column of X is used, as its dtype says."""

    def __init__(
        self,
        algorithm: str = "cart",
        max_depth: int | None = None,
        min_leaf: float | None = None,
        prune: str | None = None,
        ccp_alpha: float | None = None,
        settings: dict[str, Any] | None = None,
        random_state: Any = 0,
    ) -> None:
        self.algorithm = algorithm
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.prune = prune
        self.ccp_alpha = ccp_alpha
        self.settings = settings
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _grid(self, X: Any, reset: bool) -> Grid:
        if hasattr(X, "columns") and any(getattr(dtype, "kind", "O") not in "iuf" for dtype in X.dtypes):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return from_frame(X)
        # An ensemble hands a frame with text columns on as an array of objects.
        has_text = isinstance(X, np.ndarray) and X.dtype.kind in "OU" and any(isinstance(cell, str) for cell in X.flat)
        finite = False if has_text else "allow-nan"
        X = validate_data(self, X, reset=reset, dtype=None if has_text else float, ensure_all_finite=finite)
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])])
        return from_objects(names, X.T.tolist()) if has_text else Grid(tuple(names), tuple(X.T), np.arange(len(X)) + 1)

    def _target(self, y: np.ndarray) -> tuple[Column, np.ndarray]:
        raise NotImplementedError

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        grid = self._grid(X, reset=True)
        target, y = self._target(column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True))
        check_consistent_length(grid.lines, y)
        weights = None
        if sample_weight is not None:
            weights = check_array(sample_weight, ensure_2d=False, dtype=float, ensure_non_negative=True)
            if weights.shape != y.shape or not weights.any():
                raise ValueError("sample_weight needs one weight for each row, and at least one non-zero weight.")
            # Whole numbers count rows. Others, such as boosting's, only compare them, and the settings count rows.
            if (weights != np.round(weights)).any():
                weights = weights / weights[weights > 0].mean()
        reader = ColumnReader(grid, AS_GIVEN)
        columns, data = zip(
            *(
                reader.read(name, None if isinstance(cells, np.ndarray) else "nominal")
                for name, cells in zip(grid.names, grid.columns, strict=True)
            ),
            strict=True,
        )
        table = Table(columns, target, np.stack(data), y, grid.lines, weights)
        given = {name: getattr(self, name) for name in ("max_depth", "min_leaf", "prune", "ccp_alpha")}
        settings = {name: value for name, value in given.items() if value is not None}
        settings = {"prune": "ccp"} | settings if self.ccp_alpha is not None else settings
        seed = check_random_state(self.random_state).randint(2**31)
        recipe = make_recipe(self.algorithm, {"seed": seed, **(self.settings or {}), **settings})
        self.tree_ = learn(table if weights is None else table.take(np.flatnonzero(weights)), recipe).tree
        return self

    def _outputs(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return outputs(self.tree_, match_rows(self._grid(X, reset=False), self.tree_.preparation.schema, AS_GIVEN))

    def rules(self) -> list[str]:
        check_is_fitted(self)
        return [rule_text(self.tree_, node, path) for node, path in rules(self.tree_)]


class TreeClassifier(ClassifierMixin, _Tree):
    def _target(self, y: np.ndarray) -> tuple[Column, np.ndarray]:
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return Column("y", tuple(map(str, self.classes_)), declared=True), codes

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._outputs(X).T

    def predict(self, X: Any) -> np.ndarray:
        shares = self._outputs(X)
        return self.classes_[self.tree_.loss.decide(shares)]


class TreeRegressor(RegressorMixin, _Tree):
    def _target(self, y: np.ndarray) -> tuple[Column, np.ndarray]:
        return Column("y"), y.astype(float)

    def predict(self, X: Any) -> np.ndarray:
        return self._outputs(X)[0]
