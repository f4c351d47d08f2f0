"""The t5bridge command, which then says how many of gloo's threads are left for Python's shutdown.

Such a thread aborts the process only now and then, so the exit status alone would seldom show it.
"""

import atexit
import sys
import time
from contextlib import suppress
from pathlib import Path

from t5bridge.cli import main


def gloo_threads():
    count = 0
    for thread in Path("/proc/self/task").glob("*"):
        with suppress(OSError):  # the thread has just ended
            count += "gloo" in (thread / "comm").read_text()
    return count


@atexit.register
def report():
    deadline = time.monotonic() + 5  # Linux lists a thread for a moment after it has been joined
    while gloo_threads() and time.monotonic() < deadline:
        time.sleep(0.01)
    print(f"gloo threads at exit: {gloo_threads()};", file=sys.stderr)


main()
