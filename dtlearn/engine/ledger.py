"""The grower's records, collected depth by depth and then filed by node id."""

from typing import Self

import numpy as np

from dtlearn.engine.search.candidates import Candidates
from dtlearn.engine.splits import UNKNOWN, Splits, Surrogates
from dtlearn.engine.summary import Summary


class Ledger:
    def __init__(self, attributes: int) -> None:
        self.count = 0
        self._nodes: list[tuple[Summary, np.ndarray]] = []
        self._ids: list[np.ndarray] = []
        self._found = [Candidates.empty(attributes, 0)]
        self._reasons: list[np.ndarray] = []
        self._splits: list[Splits] = []
        self._surrogates: list[tuple[Surrogates, ...]] = []

    def add_nodes(self, summary: Summary, reason: np.ndarray) -> int:
        """Returns the first of their ids. A parent's id is always below its children's."""
        self._nodes.append((summary, reason))
        self.count += len(reason)
        return self.count - len(reason)

    def add_decisions(
        self, ids: np.ndarray, found: Candidates, reason: np.ndarray, splits: Splits, surrogates: tuple[Surrogates, ...]
    ) -> None:
        self._ids.append(ids)
        self._found.append(found)
        self._reasons.append(reason)
        self._splits.append(splits)
        self._surrogates.append(surrogates)

    def close(self) -> Self:
        parts = [summary for summary, _reason in self._nodes]
        self.summary = Summary(
            *(np.concatenate([getattr(part, name) for part in parts], axis=-1) for name in ("weight", "value", "loss"))
        )
        self.reason = self._by_id(self._reasons, np.concatenate([reason for _summary, reason in self._nodes]))
        self.batch = self._by_id(
            [np.full(len(ids), k + 1) for k, ids in enumerate(self._ids)], np.zeros(self.count, int)
        )
        self.place = self._by_id([np.arange(len(ids)) for ids in self._ids], np.zeros(self.count, int))
        self.splits = self._joined(self._splits)
        self.surrogates = tuple(
            Surrogates(
                self._joined([part.splits for part in rank]),
                self._by_id([part.flipped for part in rank], np.zeros(self.count, bool)),
                self._by_id([part.agreement for part in rank], np.zeros(self.count)),
                self._by_id([part.adjusted for part in rank], np.zeros(self.count)),
            )
            for rank in zip(*self._surrogates, strict=True)
        )
        self._nodes, self._reasons, self._splits, self._surrogates = [], [], [], []
        return self

    def candidates(self, node: int) -> Candidates | None:
        """None where the node stopped before any attribute was scored."""
        return self._found[self.batch[node]].at(self.place[node]) if self.batch[node] else None

    def count_candidates(self, worth: np.ndarray) -> np.ndarray:
        """For each node, the sum of its candidates' `worth`."""
        return self._by_id([worth @ (found.standing > 0) for found in self._found[1:]], np.zeros(self.count, int))

    def _by_id(self, parts: list[np.ndarray], into: np.ndarray) -> np.ndarray:
        if parts:
            into[np.concatenate(self._ids)] = np.concatenate(parts)
        return into

    def _joined(self, parts: list[Splits]) -> Splits:
        attribute, width, first = (
            self._by_id([getattr(part, name) for part in parts], np.zeros(self.count, np.intp))
            for name in ("attribute", "width", "first")
        )
        threshold = self._by_id([part.threshold for part in parts], np.full(self.count, np.nan))
        unknown = self._by_id([part.unknown_branch for part in parts], np.full(self.count, UNKNOWN))
        none = np.empty(0, np.int64)
        keys = np.concatenate([none, *(part.renumbered(ids) for part, ids in zip(parts, self._ids, strict=True))])
        order = keys.argsort()
        branches = np.concatenate([none, *(part.branches for part in parts)])
        return Splits(attribute, threshold, width, unknown, first, keys[order], branches[order])
