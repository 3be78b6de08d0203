"""What the notebooks use to check results and to show them."""

from refprior.companion.claims import Claims
from refprior.companion.evidence import agree
from refprior.companion.figures import show, slider
from refprior.companion.rounding import percent, rounded, scientific
from refprior.companion.style import label_curve, panels
from refprior.companion.typeset import formula, table

__all__ = [
    "Claims",
    "agree",
    "formula",
    "label_curve",
    "panels",
    "percent",
    "rounded",
    "scientific",
    "show",
    "slider",
    "table",
]
