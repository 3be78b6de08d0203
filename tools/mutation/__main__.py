"""Count the mutants that the tests kill, and list those that survive."""

import argparse
import hashlib
import importlib.util
import os
import queue
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from tqdm import tqdm

from . import runner
from .mutants import mutants_of

ROOT = Path(__file__).parents[2]
# Each part's folder, under both src/refprior and tests, and its modules.
PARTS = {
    "symbolic": ("symbolic", "*"),
    "numeric": ("numeric", "*"),
    "comparison": ("companion", "claims evidence figures ledger rounding summary"),
}
GOAL = 0.95
EQUIVALENT = Path(__file__).with_name("equivalent.txt")
SURVIVORS = ROOT / "_build/mutants"
# A failure this slow may be the library's own time limit, met on a busy machine.
SLOW = 5


def read_options():
    parser = argparse.ArgumentParser("make mutants", description=__doc__)
    add = parser.add_argument
    add("only", nargs="*", help=f"{', '.join(PARTS)}, or files of these parts")
    add("--seed", type=int, default=0)
    add("--size", type=int, help="mutants in each part: 250, or 40 with --notebooks")
    add("--workers", type=int, default=2)
    add("--survivors", action="store_true", help="rerun only the last survivors")
    add("--notebooks", action="store_true", help="see what nbval alone kills")
    add("--tests", nargs="+", help="use only these test files, or notebooks")
    add("--at-most", type=int, help="tests for each mutant: quicker, and a lower bound")
    options = parser.parse_args()
    options.size = options.size or (40 if options.notebooks else 250)
    known = {*PARTS, *(file for part in PARTS for file in files_of(ROOT, part))}
    if unknown := set(options.only) - known:
        parser.error(f"not a part, or a path to one of its files: {', '.join(unknown)}")
    return options


def files_of(root, part):
    folder, modules = PARTS[part]
    return sorted(
        path.relative_to(root).as_posix()
        for module in modules.split()
        for path in root.glob(f"src/refprior/{folder}/{module}.py")
    )


def survey(copy, *job):
    """Each test's cost and each line's tests, provided that the tests pass."""
    passed, costs, reach = runner.in_copy(copy, *job)
    if not passed:
        sys.exit(f"{(copy / runner.LOG).read_text()}\nThe unmutated tests fail.")
    return costs, reach


def survey_notebooks(copy, paths):
    found = (str(path.relative_to(copy)) for path in copy.glob("book/**/*.ipynb"))
    costs, reach = {}, defaultdict(set)
    for path in tqdm(paths or sorted(found), "unmutated"):
        cost, lines = survey(copy, runner.survey_notebook, path)
        costs |= cost
        for line in lines:
            reach[line].add(path)
    return costs, reach


def tests_for(mutant, costs, reach):
    """The tests that reach the mutant, cheapest first, and then those that may."""
    starts = set().union(*(reach.get((mutant.path, n), ()) for n in mutant.statement))
    prefixes = tuple(starts - costs.keys())
    tests = [test for test in costs if test in starts or test.startswith(prefixes)]
    if "" in starts:  # Run on import: begin with the tests that use its file.
        starts = set().union(*(reach[at] for at in reach if at[0] == mutant.path))
    tests.sort(key=lambda test: (test not in starts, costs[test]))
    return {test: costs[test] for test in tests}


def attempt(copy, path, source, tests):
    file = copy / path
    original = file.read_text("utf-8")
    try:
        write(file, source)
        return runner.in_copy(copy, runner.first_failure, tests)
    except BrokenProcessPool:
        return "limit", 0
    finally:
        write(file, original)


def write(file, source):
    file.write_text(source, "utf-8")
    # Bytecode is trusted if the size and the second agree, as they often would.
    Path(importlib.util.cache_from_source(file)).unlink(missing_ok=True)


def killer(copy, mutant, tests):
    """The test that kills the mutant, or None if it survives."""
    while tests and (failure := attempt(copy, mutant.path, mutant.source, tests)):
        test, seconds = failure
        if seconds < SLOW:
            return test
        if not runner.in_copy(copy, runner.first_failure, {test: tests[test]}):
            return test
        tqdm.write(f"Not counted, as it now fails unmutated too: {test}")
        del tests[test]
    return None


def run(sample, copies, costs, reach, at_most):
    """Each mutant's killer. A worker has a copy to itself."""
    free = queue.SimpleQueue()
    for copy in copies:
        free.put(copy)

    def judge(mutant):
        copy = free.get()
        try:
            tests = list(tests_for(mutant, costs, reach).items())
            return killer(copy, mutant, dict(tests[:at_most]))
        finally:
            free.put(copy)

    with ThreadPoolExecutor(len(copies)) as pool:
        killers = tqdm(pool.map(judge, sample), total=len(sample), mininterval=20)
        return dict(zip(sample, killers, strict=True))


def report(part, mutants, killers):
    """Print the survivors and the scores; return whether the goal is met."""
    labelled = set(re.findall(r"^(\w.*)\n +\S", EQUIVALENT.read_text("utf-8"), re.M))
    survivors = [mutant for mutant in killers if not killers[mutant]]
    for mutant in sorted(survivors, key=lambda mutant: (mutant.path, mutant.line)):
        kind = "equivalent" if mutant.name in labelled else "SURVIVED"
        print(f"{kind:10} line {mutant.line:<4} {mutant.name}")
    alive = {mutant.name for mutant in mutants if not killers.get(mutant)}
    files = {mutant.name.split()[0] for mutant in mutants}
    for name in sorted(labelled - alive):
        if name.split()[0] in files:
            print(f"Listed as equivalent, but killed or gone: {name}")
    killed = len(killers) - len(survivors)
    equivalent = sum(mutant.name in labelled for mutant in survivors)
    changing = len(killers) - equivalent
    print(
        f"{part}: {len(killers)} of {len(mutants)} mutants, {killed} killed "
        f"({list(killers.values()).count('limit')} by a time limit or crash), "
        f"{len(survivors)} survived ({equivalent} equivalent). "
        f"Score {share(killed, len(killers))}, or {share(killed, changing)} "
        "without the equivalent ones.\n",
        flush=True,
    )
    return killed >= GOAL * changing


def share(count, total):
    return f"{count / total:.1%}" if total else "none"


def remembered(record):
    return set(record.read_text("utf-8").splitlines()) if record.exists() else set()


def mutate_part(part, files, copies, options, book):
    copy, (folder, _) = copies[0], PARTS[part]
    mutants = [mutant for file in files for mutant in mutants_of(copy, file)]
    tests = options.tests or [f"tests/{folder}", f"src/refprior/{folder}"]
    costs, reach = book or survey(copy, runner.survey_tests, tests, files)
    print(f"{part}: {len(costs)} {'notebooks' if book else 'tests'} pass unmutated.")

    record = SURVIVORS / f"{part}{'-notebooks' if book else ''}.txt"
    if options.survivors:
        names = remembered(record)
        sample = [mutant for mutant in mutants if mutant.name in names]
    else:
        # A mutant's rank depends on its name alone, so the sample outlasts edits.
        sample = sorted(
            (m for m in mutants if not book or tests_for(m, costs, reach)),
            key=lambda m: hashlib.sha256(f"{options.seed} {m.name}".encode()).digest(),
        )[: options.size]
    killers = run(sample, copies, costs, reach, options.at_most)

    ours = tuple(file.removeprefix("src/refprior/") for file in files)
    names = {name for name in remembered(record) if not name.startswith(ours)}
    names |= {mutant.name for mutant in sample if not killers[mutant]}
    SURVIVORS.mkdir(parents=True, exist_ok=True)
    record.write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
    return report(part, mutants, killers)


def main(options, scratch):
    # One thread, so that CPU time measures work; one hash seed, so that runs repeat.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", PYTHONHASHSEED="0")
    skip = shutil.ignore_patterns(".*", "_build", "__pycache__")
    copies = [scratch / str(worker) for worker in range(options.workers)]
    for copy in copies:
        shutil.copytree(ROOT if copy is copies[0] else copies[0], copy, ignore=skip)
    book = options.notebooks and survey_notebooks(copies[0], options.tests)
    only = set(options.only or PARTS)
    met = [
        mutate_part(part, files, copies, options, book)
        for part in PARTS
        if (files := [f for f in files_of(copies[0], part) if {part, f} & only])
    ]
    if not all(met) and not options.notebooks:
        sys.exit(f"A score is below {GOAL:.0%}.")


with tempfile.TemporaryDirectory(prefix="mutants-") as scratch:
    main(read_options(), Path(scratch).resolve())
