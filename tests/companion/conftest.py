import pytest


@pytest.fixture
def displayed(monkeypatch):
    """The MIME bundles that a notebook would have received."""
    bundles = []

    def display(bundle, *, raw, metadata=None):
        assert raw
        bundles.append(bundle | {"metadata": metadata})

    for module in ("claims", "figures"):
        monkeypatch.setattr(f"refprior.companion.{module}.display", display)
    return bundles
