"""The chapters' verdicts, taken together."""

from pairs import ROOT
from refprior.companion.ledger import read_ledger


def claims():
    return [entry.claim for entry in read_ledger(ROOT / "book")]


def test_nearly_every_statement_is_computed_and_most_twice():
    assert len(claims()) == 87
    assert sum(claim.independent_routes >= 1 for claim in claims()) >= 77
    assert sum(claim.independent_routes >= 2 for claim in claims()) >= 60


def test_only_slips_of_notation_lack_a_witness():
    slips = [claim for claim in claims() if claim.verdict == "misprint"]
    assert all(claim.printed != claim.corrected for claim in slips)
    unwitnessed = [claim.id for claim in slips if not claim.witness]
    assert unwitnessed == ["B2", "G6", "G9", "G16", "G20"]
