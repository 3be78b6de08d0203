"""Run tests on a copy of the project, each time in a fresh process."""

import contextlib
import gc
import importlib
import multiprocessing
import os
import resource
import signal
import sys
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import coverage
import hypothesis
import pytest
from IPython.core.interactiveshell import InteractiveShell

LOG = "pytest.log"
MEMORY = 8 * 2**30
# Processes fork from one that has imported these, but never refprior.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        __name__,
        *("hypothesis.strategies", "matplotlib.pyplot", "nbval.plugin", "pandas"),
        *("scipy.integrate", "scipy.stats", "sympy", "tqdm.auto"),
    ]
)


def in_copy(copy, function, *arguments):
    """Call the function in a new process, which sees only this copy of the library."""
    with ProcessPoolExecutor(1, PROCESSES, _enter, (copy,)) as process:
        return process.submit(function, *arguments).result()


def _enter(copy):
    os.chdir(copy)
    os.environ["PYTHONPATH"] = str(copy / "src")  # For kernels.
    sys.path.insert(0, str(copy / "src"))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.dont_write_bytecode = False
    gc.freeze()  # Or every collection would go through all that was preloaded.
    # That an example fails is enough: it need not be shrunk.
    hypothesis.settings.register_profile("mutants", phases=["explicit", "generate"])
    hypothesis.settings.load_profile("mutants")
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    with open(LOG, "w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)


def _pytest(paths, plugin):
    options = ["-xq", "--tb=short", "--basetemp=.tmp"]
    options += ["-p", "nbval.plugin", "-p", "no:cacheprovider"]
    options += ["--nbval-cell-timeout=300", "--nbval-kernel-startup-timeout=300"]
    return pytest.main([*options, *paths], [plugin]) == pytest.ExitCode.OK


def _tracer():
    tracer = coverage.Coverage(data_file=None, include=f"{Path.cwd()}/src/*")
    tracer.set_option("run:core", "ctrace")  # The one that can switch contexts.
    return tracer


def _reach(tracer):
    """For each (file, line), the starts of the names of the tests that reach it."""
    data = tracer.get_data()
    return {
        (os.path.relpath(file), line): set(contexts)
        for file in data.measured_files()
        for line, contexts in data.contexts_by_lineno(file).items()
    }


class Survey:
    """Note what each test costs and which lines it reaches."""

    def __init__(self):
        self.tracer, self.costs = _tracer(), {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item):
        # A fixture may be shared, so its lines count for every test of the file.
        self.tracer.switch_context(item.nodeid.partition("::")[0])
        return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        self.tracer.switch_context(item.nodeid)
        start = time.process_time()
        result = yield
        self.costs[item.nodeid] = time.process_time() - start
        return result


def survey_tests(paths, files):
    survey = Survey()
    with survey.tracer.collect():
        # Lines run on import have the empty context, which starts every test's name.
        for file in files:
            importlib.import_module(".".join(Path(file).with_suffix("").parts[1:]))
        passed = _pytest(paths, survey)
    return passed, survey.costs, _reach(survey.tracer)


def survey_notebook(path):
    """Trace the cells here, because nbval kills its kernel before a trace is saved."""
    if not _pytest([path], object()):
        return False, {}, {}
    tracer, notebook, start = _tracer(), Path(path).resolve(), time.process_time()
    with tracer.collect():
        tracer.switch_context(path)
        with contextlib.chdir(notebook.parent):
            InteractiveShell.instance().safe_execfile_ipy(
                notebook, raise_exceptions=True
            )
    return True, {path: time.process_time() - start}, _reach(tracer)


def _allow(cost):
    """End this process if it overruns. CPU time is the same on a busy machine."""
    seconds = 30 + 10 * cost
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, 20 * seconds)  # A deadlock uses no CPU.


class Trial:
    """Run the given tests, or notebooks, in the given order."""

    def __init__(self, costs):
        self.costs, self.failure = costs, ("collection", 0)

    def pytest_collection_modifyitems(self, items):
        groups = defaultdict(list)
        for item in items:
            groups[item.nodeid].append(item)
            groups[item.nodeid.partition("::")[0]].append(item)
        items[:] = [item for test in self.costs for item in groups[test]]

    def pytest_runtest_logstart(self, nodeid):
        _allow(self.costs.get(nodeid, 0))

    def pytest_runtest_logreport(self, report):
        if report.failed:
            file = report.nodeid.partition("::")[0]
            self.failure = (
                file if file in self.costs else report.nodeid,
                report.duration,
            )


def first_failure(costs):
    """The first of the tests to fail and its seconds on the clock, or None."""
    trial = Trial(costs)
    _allow(10)
    files = dict.fromkeys(test.partition("::")[0] for test in costs)
    return None if _pytest(files, trial) else trial.failure
