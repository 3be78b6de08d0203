"""Give up on a computation after a stated time, from any thread on any platform."""

import contextlib
import ctypes
import numbers
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import TypeVar

import mpmath

from .verdicts import ModelError, RefusalError, UndecidedError

T = TypeVar("T")

TIMEOUT = 10.0

_lock = threading.Lock()
_precisions: list[int] = []  # mpmath's, as each call still running found it.


@contextlib.contextmanager
def _precision_restored() -> Iterator[None]:
    """SymPy raises mpmath's global precision as it works, and may be stopped there."""
    with _lock:
        _precisions.append(mpmath.mp.prec)
    try:
        yield
    finally:
        with _lock:
            precision = _precisions.pop()
            if not _precisions:
                mpmath.mp.prec = precision


def within(timeout: float, work: Callable[[], T]) -> T:
    """Return ``work()``, or raise `UndecidedError` if it is late or SymPy breaks.

    Signals reach only the main thread, and a process would have to import SymPy
    again. So the work has a thread of its own, which is made to exit when it is late.
    """
    if not (isinstance(timeout, numbers.Real) and timeout > 0):
        raise ValueError(f"timeout must be a positive number of seconds: {timeout!r}")
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except SystemExit:
            return
        except (RefusalError, ModelError) as error:
            outcome.set_exception(error)
        except Exception as error:
            refusal = UndecidedError("the algebra raised {}", type(error).__name__)
            refusal.__cause__ = error
            outcome.set_exception(refusal)

    worker = threading.Thread(target=run, name="refprior", daemon=True)
    with _precision_restored():
        worker.start()
        try:
            return outcome.result(min(float(timeout), threading.TIMEOUT_MAX))
        except TimeoutError:
            raise UndecidedError(
                f"no answer within {float(timeout):.4g} s; a larger timeout allows more"
            ) from None
        finally:  # Also reached when the user interrupts.
            # Asked repeatedly, because a bare `except` may swallow one request.
            while worker.is_alive() and not outcome.done():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(worker.ident or 0), ctypes.py_object(SystemExit)
                )
                worker.join(0.05)
            worker.join()
