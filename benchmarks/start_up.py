"""Whole commands on a converted run: the time to a first answer, and memory as input grows.

    python benchmarks/start_up.py RUN

Exits 1 if a time misses its target.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from t5bridge.cli.tables import format_table

ROUNDS = 5


def cost(*arguments: object) -> tuple[float, float]:
    """CPU seconds, and peak memory in MB."""
    command = [sys.executable, "-m", "t5bridge", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a run that generates")
    run = parser.parse_args().run
    with tempfile.TemporaryDirectory() as folder:
        files = {count: Path(folder, f"{count}.txt") for count in (1, 5000, 50_000)}
        for count, file in files.items():
            # Repeats are decoded once in each window, which keeps this quick.
            file.write_text("".join(f"Oslo | founded | {1000 + n % 8}\n\n" for n in range(count)))
        cost("generate", run, files[1])  # converts the run, if need be
        commands = {"--help": (["--help"], 0.3), "one entry": (["generate", run, files[1]], 1.5)}
        times = [
            [name, statistics.median(cost(*arguments)[0] for _ in range(ROUNDS)), target]
            for name, (arguments, target) in commands.items()
        ]
        memory = [[f"{count:,}", cost("generate", run, file)[1]] for count, file in files.items()]
    print(format_table([["command", "CPU s", "target"], *times]))
    print(format_table([["entries", "peak MB"], *memory]))
    raise SystemExit(any(seconds > target for _, seconds, target in times))


if __name__ == "__main__":
    main()
