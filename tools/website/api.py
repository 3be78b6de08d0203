"""A directive that documents the public names of one part of the library."""

import importlib
import inspect

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import refprior

KINDS = {
    "function": inspect.isfunction,
    "class": inspect.isclass,
    "module": inspect.ismodule,
}
# With inherited ones, but not from Python's own classes.
MEMBERS = "\n   :members:\n   :inherited-members: BaseException, Mapping"


def _entry(kind: str, name: str, part: str) -> str:
    if kind == "module":
        title = f"``refprior.{name}``"
        heading = f"{title}\n{'-' * len(title)}"
        return f"{heading}\n\n.. automodule:: {part}.{name}\n   :members:"
    home = "refprior" if name in refprior.__all__ else part
    members = MEMBERS if kind == "class" else ""
    return f".. auto{kind}:: {home}.{name}{members}"


class PublicNames(SphinxDirective):
    """``public-names PART``: the functions, classes and modules that it exports."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        part = importlib.import_module(self.arguments[0])
        entries = [
            _entry(kind, name, part.__name__)
            for kind, is_kind in KINDS.items()
            for name in part.__all__
            if is_kind(getattr(part, name))
        ]
        text = "\n\n".join(entries)
        return self.parse_text_to_nodes(text, allow_section_headings=True)


def setup(app: Sphinx) -> None:
    app.add_directive("public-names", PublicNames)
