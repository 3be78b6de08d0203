"""Which mutants `make mutants` makes, and how it names them."""

from mutation.mutants import mutants_of

SOURCE = '''
@cache
def twice(x: int | None, *, k: Literal[3] = None) -> int | None:
    """Not 1 + 1."""
    assert isinstance(x, int | float)
    return x + x + x
'''


def mutants(folder, source):
    (folder / "f.py").write_text(source, "utf-8")
    return {mutant.name: mutant for mutant in mutants_of(folder, "f.py")}


def test_code_is_mutated_and_types_and_docstrings_are_not(tmp_path):
    found = mutants(tmp_path, SOURCE)
    assert list(found) == [
        "f.py twice: ⟦@cache → ⟧",
        "f.py twice: assert ⟦ → not ⟧isinstance(x, int | float)",
        "f.py twice: return x ⟦+ → -⟧ x + x",
        "f.py twice: return x + x ⟦+ → -⟧ x",
    ]
    *_, last = found.values()
    assert (last.line, last.source) == (6, SOURCE.replace("+ x\n", "- x\n"))


def test_names_outlast_an_edit_elsewhere(tmp_path):
    edited = mutants(tmp_path, "def other(x):\n    return x + x + x\n" + SOURCE)
    assert mutants(tmp_path, SOURCE).keys() < edited.keys()


def test_a_repeated_line_gets_its_own_name(tmp_path):
    assert list(mutants(tmp_path, "f(True)\nf(True)\n")) == [
        "f.py module: f(⟦True → False⟧)",
        "f.py module: f(⟦True → False⟧) #2",
    ]
