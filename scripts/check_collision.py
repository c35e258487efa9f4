#!/usr/bin/env python3
"""Check a run of GADGET-2's galaxy collision against a double-precision run and against GADGET-4.

    scripts/check_collision.py "$HOLMBERG_TEST_DATA/gadget1/galaxy_littleendian.dat" [--solver tree] [--holmberg PATH]

The file comes with GADGET-2, in its ICs folder. The reference values are from a double-precision
direct leapfrog with the same softening and step, and the radii at t = 10 from GADGET-4's own run.
It needs numpy and a real GPU, and exits 1 if any check fails.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

HALOES = slice(0, 40_000)
DISCS = slice(40_000, 60_000)
EACH_DISC = (slice(40_000, 50_000), slice(50_000, 60_000))
ENERGIES = {0.0: (420_817.03, -737_103.32), 0.01: (420_910.52, -737_196.32)}


@dataclass
class State:
    """The end of one run."""

    summary: dict[str, float]
    positions: Points
    seconds: float


def run(holmberg: str, file: str, solver: str, until: float) -> State:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "end.csv")
        flags = f"--units gadget --softening 0.4 --dt 0.001 --solver {solver} --until {until} --json"
        began = time.perf_counter()
        result = subprocess.run(
            [holmberg, "run", file, *flags.split(), "--out", out], capture_output=True, text=True, check=False
        )
        seconds = time.perf_counter() - began
        if result.returncode != 0:
            sys.exit(result.stderr)
        return State(json.loads(result.stdout), np.loadtxt(out, delimiter=",", skiprows=1, usecols=(1, 2, 3)), seconds)


def half_mass_radius(points: Points) -> float:
    return float(np.median(np.linalg.norm(points - np.median(points, axis=0), axis=1)))


def separation(points: Points) -> float:
    first, second = (np.median(points[disc], axis=0) for disc in EACH_DISC)
    return float(np.linalg.norm(first - second))


def near(what: str, found: float, expected: float, tolerance: float) -> bool:
    return under(f"{what}: {found:.8g} against {expected:.8g}, off by", abs(found / expected - 1), tolerance)


def under(what: str, found: float, limit: float) -> bool:
    print(f"{'ok  ' if found < limit else 'FAIL'} {what} {found:.2g} (limit {limit:g})")
    return found < limit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("--solver", choices=["direct", "tree"], default="direct")
    parser.add_argument("--holmberg", default="holmberg")
    args = parser.parse_args()
    is_direct = args.solver == "direct"
    states = {until: run(args.holmberg, args.file, args.solver, until) for until in (*ENERGIES, 1.5, 3.0, 10.0)}

    passed = []
    tolerance = 1e-5 if is_direct else 1e-3
    for until, energies in ENERGIES.items():
        for key, expected in zip(("kinetic_energy", "potential_energy"), energies, strict=True):
            passed.append(near(f"{key} at t = {until:g}", states[until].summary[key], expected, tolerance))
    passed += [
        near("separation at t = 1.5", separation(states[1.5].positions), 68.93, 0.02),
        under("|dE/E| at t = 3:", abs(states[3.0].summary["energy_error"]), 1e-4 if is_direct else 2e-3),
        near("discs' half-mass radius at t = 10", half_mass_radius(states[10.0].positions[DISCS]), 14.00, 0.05),
        near("haloes' half-mass radius at t = 10", half_mass_radius(states[10.0].positions[HALOES]), 70.7, 0.05),
    ]
    print(f"The 3,000 steps to t = 3 took {states[3.0].seconds:.2f} s, with start-up and output.")
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
