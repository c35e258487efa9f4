#!/usr/bin/env python3
"""Run the long checks of docs/atoms.md and print their figures.

    scripts/check_atoms.py [--small] [--holmberg PROGRAM] [CHECK ...]

At full size they need a GPU; with --small a software driver will do, for `energy` alone. It needs numpy. The exit
status is 1 if a figure is out of bounds.
"""

import sys

import numpy as np
from checking import Checks, parser_for, run_checks

COPPER = 'version = 1\nunits = "metal"\natoms.potential = "copper"\nlattice.crystal = "fcc"\n'

# The thermostat holds the crystal at 800 K for a moment, and then lets go.
WARM_CRYSTAL = """
lattice.constant = 3.66
lattice.cells = [20, 20, 20]
lattice.temperature = 1600
simulation = { dt = "2 fs", thermostat = "langevin", temperature = 800, thermostat_time = 0.1 }
event = [{ time = 1, simulation.thermostat = "none" }]
"""

# A slab is given enough heat to melt about half of it, from its faces. Left alone, it cools to where both phases last.
# The lattice constant is the solid's near that temperature, so that it is under no stress.
HOT_SLAB = """
atoms.periodic = [true, true, false]
lattice.constant = 3.69
lattice.cells = [10, 10, 50]
lattice.temperature = 2700
simulation = { dt = "5 fs", thermostat = "langevin", temperature = 1350, thermostat_time = 0.2 }
event = [{ time = 3, simulation.thermostat = "none" }]
"""


def scene_of(checks: Checks, text: str) -> str:
    path = checks.folder / "copper.toml"
    path.write_text(COPPER + text, encoding="utf-8")
    return str(path)


def energy(checks: Checks) -> None:
    full, small = "--until 201", "--until 5 --bodies 500"
    log = checks.run(scene_of(checks, WARM_CRYSTAL), "--log-every 0.5", full, small)
    free = log[log["time"] >= 1]
    checks.report("mean temperature, K", np.mean(free["temperature"]), 740, 860)
    change = np.max(np.abs(free["total_energy"] - free["total_energy"][0])) / checks.end["bodies"]
    checks.report(
        f"largest change of energy in {free['steps'][-1] - free['steps'][0]:,.0f} steps, eV an atom", change, 0, 1e-4
    )


def melting(checks: Checks) -> None:
    if checks.is_small:
        raise SystemExit("melting has no small size: the temperature of so few atoms wanders past its bounds")
    log = checks.run(scene_of(checks, HOT_SLAB), "--log-every 1 --until 1000")
    third, last = (np.mean(part) for part in np.array_split(log["temperature"], 4)[2:])
    checks.near("temperature of solid and liquid together, K", last, 1170, 0.05)
    checks.report("its change since the quarter before, K", last - third, -30, 30)


if __name__ == "__main__":
    CHECKS = {"energy": energy, "melting": melting}
    sys.exit(run_checks(parser_for(__doc__, CHECKS), CHECKS))
