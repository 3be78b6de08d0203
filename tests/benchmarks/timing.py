"""Time jobs side by side, and print the results as a Markdown table."""

import time
from collections.abc import Callable, Iterable, Sequence


def best_time(job: Callable[[], object], repeats: int = 3, reset=lambda: None) -> float:
    """The least wall time of several runs, calling ``reset`` untimed before each."""
    times = []
    for _ in range(repeats):
        reset()
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g}\N{NO-BREAK SPACE}{unit}"
    return f"{seconds / 1e-6:.3g}\N{NO-BREAK SPACE}µs"


RACE_HEADER = ["Job, and its rival", "Ours", "Theirs", "Ratio", "Goal"]


def race_row(
    job: str, ours: float, rival: str, theirs: float, goal: float
) -> list[str]:
    """A row under ``RACE_HEADER``; ``goal`` is how many times faster we aim to be."""
    ratio = theirs / ours
    result = "met" if ratio >= goal else "missed"
    times = duration(ours), duration(theirs)
    return [f"{job}, beside {rival}", *times, f"{ratio:,.1f}×", f"{goal:g}×: {result}"]


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in [header, [":--"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print()
