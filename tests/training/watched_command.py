"""The t5bridge command, which then says how many of gloo's threads are left for Python's shutdown.

Such a thread aborts the process only now and then, so the exit status alone would seldom show it.
"""

import atexit
import sys
from pathlib import Path

from t5bridge.cli import main


@atexit.register
def count_threads():
    names = [file.read_text() for file in Path("/proc/self/task").glob("*/comm")]
    print(f"gloo threads at exit: {sum('gloo' in name for name in names)};", file=sys.stderr)


main()
