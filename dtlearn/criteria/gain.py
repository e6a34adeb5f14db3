"""Entropy and information gain: ID3's criterion."""

import math

import numpy as np

from dtlearn.criteria.criterion import TINY, Criterion, Impurity, P, Slip, Terms, decrease, shares
from dtlearn.i18n import N_, _
from dtlearn.notation.document import Block, Text
from dtlearn.notation.figures import figure
from dtlearn.notation.formula import fractions, log2, negative_total, sigma, sym


def x_log_x(x: np.ndarray) -> np.ndarray:
    return x * np.log2(np.maximum(x, TINY))


def entropy(counts: np.ndarray) -> np.ndarray:
    return 0.0 - x_log_x(shares(counts)).sum(axis=0)


def information_gain(table: np.ndarray) -> np.ndarray:
    return decrease(entropy, table)


def introduce_entropy(counts: np.ndarray) -> list[Block]:
    why = _(
        "Why the logarithm? −log₂ p is the surprise of meeting a class whose share is p: 0 if it is certain, "
        "and 1 bit, one yes-or-no answer, if p is ½. Entropy, Ent, is the average surprise: our uncertainty about a "
        "row's class."
    )
    scale = _(
        "With these {count} classes it can be at most {most}. A good split brings it down.",
        count=(classes := np.count_nonzero(counts)),
        most=figure(np.log2(classes)),
    )
    return [Text(why), Text(scale)]


ENTROPY = Impurity(
    entropy,
    sym("Ent"),
    N_("Entropy"),
    N_("Entropy measures how mixed the classes are: 0 when all rows agree, and 1 bit for an even mix of two classes."),
    general=-sigma("k", P @ log2(P)),
    filled=lambda counts: negative_total(p @ log2(p) for p in fractions(counts)),
    in_bits=True,
    decrease_symbol=sym("Gain"),
    after_note=N_("Books call it the conditional entropy."),
    introduce=introduce_entropy,
)
CRITERION = Criterion(
    "gain",
    N_("Information gain"),
    ENTROPY,
    place=1,
    columns=("gain",),
    slips=(
        Slip("ln", N_("This comes from the natural logarithm. Use base 2."), unit=math.log(2)),
        Slip("log10", N_("This comes from the logarithm to base 10. Use base 2."), unit=math.log10(2)),
        Slip(
            "remainder",
            N_("This is the weighted entropy after the split. The gain is what the split takes away."),
            swap=("gain", "weighted"),
        ),
    ),
    confused_with="gini",
    textbook="id3",
    terms=Terms(x_log_x, lambda terms, rows: x_log_x(rows) - terms),
    score=N_("information gain"),
    found=N_("Knowing “{name}” removes {score} bits of the uncertainty. That is its information gain."),
    chosen=N_("“{name}” has the largest information gain, so it is tested here."),
    cut_note=N_("The original ID3 has no thresholds; this step is borrowed from C4.5."),
)
