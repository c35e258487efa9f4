#!/usr/bin/env python3
"""Time `holmberg info` on large snapshots beside `cp` and, if it is installed, pynbody.

    scripts/time_loading.py [--bodies 10000000] [--holmberg PATH]

Each time is the best of three whole processes, with the file in the page cache. Linux only.
"""

import argparse
import importlib.util
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PYNBODY = "import sys, pynbody; s = pynbody.load(sys.argv[1]); s['pos'], s['vel'], s['mass']"


def measure(*command: str | Path) -> tuple[float, int]:
    """Seconds, and bytes of memory at the peak."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - began, 1024 * usage.ru_maxrss


def best(*command: str | Path) -> tuple[float, int]:
    return min(measure(*command) for _ in range(3))


def time_copy(file: Path) -> float:
    copy = file.with_name("copy")
    seconds, _ = measure("cp", "--reflink=never", file, copy)
    copy.unlink()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bodies", type=int, default=10_000_000)
    parser.add_argument("--holmberg", default="holmberg")
    args = parser.parse_args()
    print("format     bodies     MB  holmberg  bytes/body     cp  pynbody")
    cases = [(kind, args.bodies) for kind in ("gadget", "tipsy", "hdf5")]
    for kind, count in [*cases, ("csv", args.bodies // 10), ("csv", 4 * args.bodies // 10)]:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"snapshot.{kind}")
            measure(args.holmberg, "convert", "plummer", file, "--bodies", str(count))
            seconds, memory = best(args.holmberg, "info", file)
            copying = min(time_copy(file) for _ in range(3))
            row = f"{kind:<7}{count:>10}{file.stat().st_size / 1e6:>7.0f}{seconds:>10.3f}{memory / count:>12.0f}{copying:>7.3f}"
            if kind != "csv" and importlib.util.find_spec("pynbody"):
                row += f"{best(sys.executable, '-c', PYNBODY, file)[0]:>9.2f}"
            print(row, flush=True)


if __name__ == "__main__":
    main()
