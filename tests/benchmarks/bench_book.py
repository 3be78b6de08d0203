"""Time `make book` against the cost of starting its kernels, and `make test`."""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from timing import best_time, duration, print_table

ROOT = Path(__file__).resolve().parents[2]
FLOOR = "import ipykernel, matplotlib.pyplot, scipy.stats, sympy"


def timed(*command: object, repeats: int = 1) -> float:
    return best_time(
        lambda: subprocess.run(command, cwd=ROOT, check=True, capture_output=True),
        repeats,
    )


def row(job: str, seconds: float, goal: str, limit: float) -> list[str]:
    return [job, duration(seconds), goal, "met" if seconds <= limit else "missed"]


def main() -> None:
    pages = len(list(ROOT.glob("book/**/*.ipynb")))
    floor = pages * timed(sys.executable, "-c", FLOOR, repeats=5)
    book = timed("make", "book")
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.xml"
        test = timed("make", "test", f"PYTEST_ADDOPTS=--junitxml={report}")
        notebooks = Counter()
        for case in ElementTree.parse(report).iter("testcase"):
            if case.get("classname").endswith(".ipynb"):
                notebooks[case.get("classname")] += float(case.get("time"))
    ((slowest, seconds),) = notebooks.most_common(1)
    goal = f"twice the floor of {duration(floor)} for {pages} notebooks"
    print_table(
        ["Job", "Time", "Goal", "Result"],
        [
            row("`make book`", book, goal, 2 * floor),
            row("`make test`", test, "300 s", 300),
            row(f"Slowest notebook ({slowest.split('.')[-2]})", seconds, "15 s", 15),
        ],
    )


if __name__ == "__main__":
    main()
