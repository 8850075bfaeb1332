"""What a child of the supervisor does first."""

import _thread
import os
import resource
import signal
from contextlib import suppress

from briscola import telemetry

SUPERVISED = "BRISCOLA_SUPERVISED"


def attach() -> None:
    """Stop when the supervisor is gone, however it went: it holds the other end of standard input."""
    telemetry.start_logging()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # each waiter holds a socket
        resource.setrlimit(resource.RLIMIT_NOFILE, (65536 if most < 0 else min(most, 1 << 20), most))
    if SUPERVISED in os.environ:
        # A `threading.Thread` that starts before gevent's patches raises KeyError when it ends after them.
        _thread.start_new_thread(_stop_at_end_of_input, ())


def _stop_at_end_of_input() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
