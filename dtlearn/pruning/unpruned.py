"""The tree as it grew."""

from dtlearn.i18n import N_
from dtlearn.pruning.pruner import Order, Pruner

PRUNER = Pruner(
    "none", N_("No pruning"), lambda fit: fit, lambda fit, verdict: [], Order.FROM_ROOT, regression=True, place=0
)
