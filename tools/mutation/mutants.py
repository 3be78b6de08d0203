"""List the mutants that Cosmic Ray's operators make of a file, each with a name."""

import ast
import copy
import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast

# Cosmic Ray swaps every operator for every other. Most swaps, such as >> for + between
# floats, raise at once and would flatter the score, so only plausible slips are kept.
SLIPS = """
    Add_Sub Sub_Add Mul_Div Div_Mul FloorDiv_Div Mod_FloorDiv Pow_Mul
    BitAnd_BitOr BitOr_BitAnd Eq_NotEq NotEq_Eq Is_IsNot IsNot_Is
    Lt_LtE Lt_GtE LtE_Lt LtE_Gt Gt_GtE Gt_LtE GtE_Gt GtE_Lt
    Delete_USub Delete_Invert Delete_Not
"""
OPERATORS = [
    plugins.get_operator(name)()
    for name in plugins.operator_names()
    if not plugins.get_operator(name).arguments()
    and ("Operator_" not in name or name.partition("_")[2] in SLIPS.split())
]


@dataclass(frozen=True)
class Mutant:
    name: str  # File, function and one-line diff: edits elsewhere leave it alone.
    path: str
    line: int
    statement: range  # The lines of the statement that holds the change.
    source: str


def mutants_of(root, path):
    source = (root / path).read_text("utf-8")
    statements = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.stmt)]
    seen = Counter()
    for mutated in _mutated_sources(source):
        pairs = zip(source.split("\n"), mutated.split("\n"), strict=False)
        line, old, new = next((n, a, b) for n, (a, b) in enumerate(pairs, 1) if a != b)
        if re.search(r"\bnot (not |\w+ :=)", new):
            continue  # Repeats the mutant that drops the `not`, or is not Python.
        if "e+" in new and ast.dump(ast.parse(mutated)) == ast.dump(ast.parse(source)):
            continue  # Adding 1 to 1e300 changes nothing.
        around = [node for node in statements if line in _lines(node)]
        scope = ".".join(node.name for node in around if hasattr(node, "name"))
        file = path.removeprefix("src/refprior/")
        name = f"{file} {scope or 'module'}: {_diff(old, new)}"
        seen[name] += 1
        name += f" #{seen[name]}" if seen[name] > 1 else ""
        yield Mutant(name, path, line, _lines(around[-1]), mutated)


def _mutated_sources(source):
    lines = source.split("\n")
    for node in ast_nodes(get_ast(source)):
        row, column = node.start_pos
        if _is_declaration(node):
            continue
        for operator in OPERATORS:
            for index, _ in enumerate(operator.mutation_positions(node)):
                # Operators edit in place, so each gets its own copy of the node.
                twin = copy.deepcopy(node, {id(node.parent): node.parent})
                changed = operator.mutate(twin, index)
                new = changed.get_code(include_prefix=False) if changed else "\n"
                start = sum(len(line) + 1 for line in lines[: row - 1]) + column
                end = start + len(node.get_code(include_prefix=False))
                yield source[:start] + new.lstrip(" ") + source[end:]


def _is_declaration(node):
    """Whether the node is in a type, or is a star that does not multiply."""
    if node in ("*", "**"):
        return node.parent.type not in ("term", "power")
    is_union = node == "|"
    while parent := node.parent:
        if (
            parent.type == "tfpdef"
            or (parent.type == "annassign" and node is parent.children[1])
            or (parent.type == "funcdef" and node is parent.annotation)
            or (is_union and getattr(parent.children[0], "value", "") == "isinstance")
        ):
            return True
        node = parent
    return False


def _lines(statement):
    first, *_ = [*getattr(statement, "decorator_list", []), statement]
    return range(first.lineno, statement.end_lineno + 1)


def _diff(old, new):
    """Such as ``if x ⟦< → <=⟧ 0:``."""
    old, new = (re.findall(r"[\w.]+|[<>=!*/]+|.", line.strip()) for line in (old, new))
    start = _shared(old, new)
    tail = _shared(old[start:][::-1], new[start:][::-1])
    before, after = ("".join(line[start : len(line) - tail]) for line in (old, new))
    return (
        f"{''.join(old[:start])}⟦{before} → {after}⟧{''.join(old[len(old) - tail :])}"
    )


def _shared(old, new):
    """How many tokens two lists have in common at their start."""
    return len(list(takewhile(bool, map(str.__eq__, old, new))))
