"""Passes a sheared alloy from ASE through each of Holmberg's formats of atoms and back."""

import subprocess
import sys

import numpy as np
from ase import Atoms
from ase.build import bulk
from ase.io import read, write


def check(found: Atoms, made: Atoms, what: str) -> None:
    assert found.get_chemical_symbols() == made.get_chemical_symbols(), what
    assert np.allclose(found.cell[:], made.cell[:], atol=1e-7), what
    apart = (found.positions - made.positions) @ np.linalg.inv(made.cell[:])
    assert np.allclose(apart, np.round(apart), atol=1e-7), what
    assert np.allclose(found.get_velocities(), made.get_velocities(), atol=1e-7), what


def main() -> None:
    made = bulk("Cu", cubic=True).repeat((3, 2, 2))
    made.symbols[::5] = "Ni"
    made.set_cell(made.cell[:] @ [[1, 0, 0], [0.1, 1, 0], [-0.2, 0.15, 1]], scale_atoms=True)
    made.rattle(0.1, seed=1)
    made.set_velocities(np.random.default_rng(1).normal(0, 0.03, (len(made), 3)))
    write("ase.extxyz", made)
    write("ase.data", made, format="lammps-data", masses=True, velocities=True)
    for source in ["ase.extxyz", "ase.data"]:
        for name, kind in [("a.extxyz", "extxyz"), ("a.data", "lammps-data"), ("a.dump", "lammps-dump-text")]:
            subprocess.run([sys.argv[1], "convert", source, name], check=True)
            found = read(name, format=kind)
            assert isinstance(found, Atoms)
            check(found, made, f"{source} as {name}")


main()
