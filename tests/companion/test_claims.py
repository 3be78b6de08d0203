import json
from dataclasses import FrozenInstanceError
from decimal import Decimal

import pytest
import sympy as sp

from refprior.companion import Claims, agree
from refprior.companion.claims import CLAIM_MIME
from refprior.companion.evidence import CheckFailed
from refprior.companion.ledger import IDS, read_ledger

x = sp.Symbol("x")
ONE_ROUTE = agree(x, exact=x)
TWO_ROUTES = agree(2, quadrature=2.0, numeric=2.0)


def test_a_verdict_is_one_anchored_line_and_a_record(displayed):
    Claims().holds("B12", "It is so.", ONE_ROUTE, TWO_ROUTES, note="Really.")
    (bundle,) = displayed
    assert bundle["text/markdown"] == (
        '<span id="claim-b12" class="claim"></span>'
        "✓ **B12** It is so. *Holds (exact, numeric, quadrature).* Really."
    )
    assert bundle[CLAIM_MIME]["routes"] == ["exact", "numeric", "quadrature"]
    assert bundle[CLAIM_MIME]["independent_routes"] == 2


def test_each_verdict_says_what_it_is(displayed):
    paper = Claims()
    paper.condition("G1", "S.", ONE_ROUTE, note="N.")
    paper.loose("G2", "S.", ONE_ROUTE, note="N.")
    paper.not_checkable("G3", "S.", note="N.")
    paper.notation("G4", "S.", ONE_ROUTE, printed="p", corrected="c")
    paper.misprint("G5", "S.", ONE_ROUTE, printed=-x, witness=("W", -1, 1), note="N.")
    assert [bundle["text/markdown"].split("</span>")[1] for bundle in displayed] == [
        "◇ **G1** S. *Needs a condition (exact).* N.",
        "◇ **G2** S. *Can be sharpened (exact).* N.",
        "◇ **G3** S. *Not checkable.* N.",
        "◇ **G4** S. *Misprint (exact).* For p read c.",
        "◇ **G5** S. *Misprint (exact).* N. W: −1 as printed, 1 as corrected.",
    ]
    assert displayed[2][CLAIM_MIME]["independent_routes"] == 0


def test_recap_sets_printed_beside_reproduced(displayed):
    paper = Claims()
    paper.holds("B1", "S.", TWO_ROUTES, ONE_ROUTE)
    paper.holds("B2", "S.", agree(Decimal("3.14"), exact=sp.pi))
    slip = {"printed": -x, "witness": ("W", -1, 1), "note": "N."}
    paper.misprint("B3", "S.", ONE_ROUTE, **slip)
    paper.misprint("B4", "S.", ONE_ROUTE, corrected="plus", **slip)
    paper.notation("B5", "S.", printed="p", corrected="c")
    paper.holds("B6", "S.", agree(sp.pi, exact=sp.pi))
    recap = paper.recap(B1="a", B2="b", B3="c", B4="d", B5="e", B6="f")
    assert repr(recap).splitlines() == [
        "| Result | Printed | Reproduced | Verdict |",
        "| :-- | :-- | :-- | :-- |",
        "| a | 2 | 2.0000 | holds |",
        "| b | 3.14 | 3.1416 | holds |",
        "| c | $- x$ | $x$ | misprint |",
        "| d | $- x$ | plus | misprint |",
        "| e | p | c | misprint |",
        r"| f | $\pi$ | $\pi$ | holds |",
    ]


@pytest.mark.parametrize(
    "values", [(1, 1), (sp.S.Half, 0.5), (0.00004, 0.00006), (sp.oo, sp.oo)]
)
def test_a_misprint_needs_a_witness_that_differs(values):
    with pytest.raises(CheckFailed, match="B1: the witness does not tell"):
        Claims().misprint(
            "B1", "S.", ONE_ROUTE, printed=x, witness=("W", *values), note="N."
        )


@pytest.mark.parametrize("checks", [(), (True,), (ONE_ROUTE, None)])
def test_a_verdict_needs_evidence(checks):
    with pytest.raises(ValueError, match="needs one or more results of agree"):
        Claims().holds("B1", "S.", *checks)


@pytest.mark.parametrize("id", ["b1", "B0", "B1x", "E1"])
def test_a_malformed_id_is_refused(id):
    with pytest.raises(ValueError, match="is not an id"):
        Claims().holds(id, "S.", ONE_ROUTE)


@pytest.fixture
def book(tmp_path, displayed):
    def write(*ids):
        for id in ids:
            Claims().holds(id, "S.", ONE_ROUTE)
        outputs = [{"text": "printed"}, *({"data": bundle} for bundle in displayed)]
        for folder in ("part", ".ipynb_checkpoints"):
            (tmp_path / folder).mkdir()
            cells = {"cells": [{"source": "prose"}, {"outputs": outputs}]}
            (tmp_path / folder / "one.ipynb").write_text(json.dumps(cells))
        return tmp_path

    return write


def test_the_ledger_orders_and_links_the_verdicts(book):
    first, second = read_ledger(book("B10", "B2"), ids=("B2", "B10"))
    assert first.link == "[B2](../part/one.ipynb#claim-b2)"
    assert second.url == "book/part/one.html#claim-b10"


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        (["B1"], "^claims missing: B2$"),
        (["B1", "B1", "B2"], "^claims repeated: B1$"),
        (["B3", "B4"], "^claims missing: B1, B2; unknown: B3, B4$"),
        ([], "needs the whole book"),
    ],
)
def test_the_ledger_needs_each_id_once(book, ids, message):
    with pytest.raises(ValueError, match=message):
        read_ledger(book(*ids), ids=("B1", "B2"))


def test_the_ledger_expects_every_statement_of_both_papers():
    assert len(set(IDS)) == 87
    assert (IDS[0], IDS[41], IDS[42], IDS[-1]) == ("B1", "B42", "G1", "G45")


def test_a_record_cannot_be_changed_after_its_check(book):
    (entry,) = read_ledger(book("B1"), ids=("B1",))
    for record, field in (ONE_ROUTE, "stated"), (entry, "claim"), (entry.claim, "id"):
        with pytest.raises(FrozenInstanceError):
            setattr(record, field, None)


@pytest.mark.parametrize("values", [(0, 1e-4), (0.5, -0.5)])
def test_a_witness_may_differ_in_the_last_place_or_in_sign(displayed, values):
    slip = {"printed": x, "witness": ("W", *values), "note": "N."}
    Claims().misprint("B1", "S.", ONE_ROUTE, **slip)
    assert displayed[0][CLAIM_MIME]["verdict"] == "misprint"
