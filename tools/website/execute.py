"""Execute every notebook afresh, on all cores, while Sphinx reads the finished ones."""

import os
from multiprocessing.pool import ThreadPool
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from refprior.companion.web import SITE

logger = logging.getLogger(__name__)


def run(path: Path, environment: dict[str, str], timeout: int) -> tuple[str, str]:
    """The executed notebook, and the error that stopped it, if any."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        timeout=timeout,
        record_timing=False,
        resources={"metadata": {"path": path.parent}},
        shutdown_kernel="immediate",  # it has nothing to save
    )
    failure = ""
    try:
        client.execute(env=environment, transport_encryption="auto")
    except CellExecutionError as error:
        failure = str(error)
    # MyST-NB would otherwise run it a second time.
    notebook.metadata.mystnb = {"execution_mode": "off"}
    return nbformat.writes(notebook), failure


class Runs:
    """The notebooks under way in one build."""

    def start(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        environment = os.environ | {
            SITE: "1" if app.builder.format == "html" else "",
            # One thread to a kernel, since there is one kernel to a core.
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        paths = {name: Path(env.doc2path(name)) for name in docnames}
        timeout = app.config.nb_execution_timeout
        # Unlike an executor's, this pool's threads do not outlive an interrupted build.
        self.pool = ThreadPool()
        self.results = {
            name: self.pool.apply_async(run, (path, environment, timeout))
            for name, path in paths.items()
            if path.suffix == ".ipynb"
        }
        self.pool.close()

    def collect(self, app: Sphinx, docname: str, source: list[str]) -> None:
        if docname in self.results:
            source[0], failure = self.results.pop(docname).get()
            if failure:
                logger.error(failure, location=docname)


def setup(app: Sphinx) -> None:
    runs = Runs()
    # A page's results depend on the library too, so no page is ever up to date.
    app.connect("env-get-outdated", lambda app, env, *_: env.found_docs)
    app.connect("env-before-read-docs", runs.start)
    app.connect("source-read", runs.collect)
