#!/usr/bin/env python3
"""Run the checks of docs/gas.md and print their figures.

    scripts/check_gas.py [--small] [--holmberg PROGRAM] [--gas-sphere FILE ENERGIES] [CHECK ...]

At full size they need a GPU; with --small a software driver will do. It needs numpy and h5py. Profiles and sizes
are measured here from Holmberg's snapshots. The exit status is 1 if a figure is out of bounds.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from checking import Checks, parser_for, run_checks
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass
class Gas:
    """One snapshot's gas, and the stars that it has formed."""

    masses: Array
    positions: Array
    velocities: Array
    energies: Array
    star_positions: Array
    births: Array

    @classmethod
    def read(cls, path: Path) -> "Gas":
        with h5py.File(path) as file:
            gas, stars = file["PartType0"], file.get("PartType4", {})
            return cls(
                gas["Masses"][:],
                gas["Coordinates"][:],
                gas["Velocities"][:],
                gas["InternalEnergy"][:],
                np.asarray(stars.get("Coordinates", np.empty((0, 3)))),
                np.asarray(stars.get("StellarFormationTime", [])),
            )

    def densities(self, chosen: NDArray[np.intp]) -> Array:
        """By the cubic spline, with the smoothing length that takes in 58 neighbours."""
        found, mass = [], self.masses[0]
        for position in self.positions[chosen]:
            distances = np.sort(np.partition(np.linalg.norm(self.positions - position, axis=1), 300)[:300])
            length = distances[58]
            for _ in range(20):
                q = distances / length
                weights = 2 * np.maximum(1 - q, 0) ** 3 - 8 * np.maximum(0.5 - q, 0) ** 3
                density = mass * 8 / np.pi / length**3 * weights.sum()
                length = 2.4 * (mass / density) ** (1 / 3)
            found.append(density)
        return np.array(found)


def last_gas(checks: Checks) -> Gas:
    return Gas.read(checks.folder / "end.hdf5")


def sod(checks: Checks) -> None:
    checks.run("sod", "--until 0.2 --log-every 0.2", full="--dt 0.002", small="--bodies 40000")
    gas = last_gas(checks)
    is_on_axis = np.hypot(gas.positions[:, 1], gas.positions[:, 2]) < 0.06
    for side, start, end, density in (("left", 0.0, 0.11, 0.47969), ("right", 0.23, 0.32, 0.22981)):
        chosen = np.flatnonzero(is_on_axis & (gas.positions[:, 0] > start) & (gas.positions[:, 0] < end))
        densities = gas.densities(chosen)
        checks.near(f"density, {side} of the contact", float(densities.mean()), density, 0.03)
        checks.near(f"pressure, {side}", float(np.mean(2 / 3 * densities * gas.energies[chosen])), 0.29395, 0.03)
        checks.near(f"speed, {side}", gas.velocities[chosen, 0].mean(), 0.84119, 0.03)


def sedov(checks: Checks) -> None:
    log = checks.run("sedov", "--until 0.05 --log-every 0.005", small="--bodies 20000 --step-levels 7")
    gas = last_gas(checks)
    radii = np.linalg.norm(gas.positions, axis=1)
    # The swept-up shell's outer edge: where the momentum in a unit of volume has fallen to half its peak.
    edges = np.linspace(0.2, 0.48, 29)
    outward = gas.masses * np.sum(gas.positions * gas.velocities, axis=1) / radii
    profile = np.histogram(radii, edges, weights=outward)[0] / np.diff(edges**3)
    peak, middles = int(np.argmax(profile)), 0.5 * (edges[1:] + edges[:-1])
    past = peak + int(np.argmax(profile[peak:] < 0.5 * profile[peak]))
    front = np.interp(0.5 * profile[peak], profile[[past, past - 1]], middles[[past, past - 1]])
    checks.near("the shock's radius", float(front), 0.34747, 0.03)
    checks.report("largest |ΔE/E|", np.abs(log["energy_error"]).max(), 0, 0.01)


def evrard(checks: Checks) -> None:
    log = checks.run("evrard", "--until 1.4 --log-every 0.02", full="--bodies 1000000", small="--bodies 3000")
    # Few particles cannot resolve the shock: GADGET-2 reaches 1.30 with 1,472.
    checks.report("peak thermal energy", log["thermal_energy"].max(), 1.3 if checks.is_small else 0.92 * 1.759, 1.9)
    checks.report("largest |ΔE/E|", np.abs(log["energy_error"]).max(), 0, 0.01)


def gas_sphere(checks: Checks) -> None:
    if checks.arguments.gas_sphere is None:
        raise SystemExit("gas-sphere needs --gas-sphere, with GADGET-2's example and its energies")
    particles, energies = checks.arguments.gas_sphere
    log = checks.run(str(particles), "--set gas.model=adiabatic --softening 0.004 --until 3 --log-every 0.02")
    theirs = np.genfromtxt(energies, delimiter=",", names=True)
    for name in ("kinetic", "thermal", "potential"):
        gap = np.abs(np.interp(theirs["t"], log["time"], log[f"{name}_energy"]) - theirs[name]).max()
        checks.report(f"largest gap in the {name} energy, over its peak", gap / np.abs(theirs[name]).max(), 0, 0.1)
    checks.report("largest |ΔE/E|", np.abs(log["energy_error"]).max(), 0, 0.01)


def half_mass_radius(gas: Gas) -> float:
    """Of the gas and its stars together, since the middle is used up first."""
    positions = np.vstack([gas.positions, gas.star_positions])
    return float(np.median(np.linalg.norm(positions - np.median(positions, axis=0), axis=1)))


def disc(checks: Checks) -> None:
    flags = "--set gas.model=interstellar --set galaxy.gas.fraction=0.2 --set galaxy.gas.share=0.25 --log-every 500"
    full, small = "--step-levels 3", "--bodies 14000 --dt 4 --step-levels 2"
    shares = "--set galaxy.disc.share=0.17 --set galaxy.bulge.share=0.06 --set galaxy.halo.share=0.5"
    checks.run("isolated-disc", f"{flags} {shares} --steps 0", full, small)
    first = last_gas(checks)
    checks.run("isolated-disc", f"{flags} {shares} --until 1000", full, small)
    last = last_gas(checks)
    checks.near("half-mass radius after 1 Gyr, in kpc", half_mass_radius(last), half_mass_radius(first), 0.1)
    checks.report("particles gained or lost", len(last.masses) + len(last.births) - len(first.masses), 0, 0)
    center, span = np.median(last.positions, axis=0), 1000 if checks.is_small else 200
    gas_radii, star_radii = (np.linalg.norm(it - center, axis=1) for it in (last.positions, last.star_positions))
    for inner, outer in ((0, 3), (3, 6)):
        area = np.pi * (outer**2 - inner**2)
        column = last.masses[0] * np.sum((gas_radii >= inner) & (gas_radii < outer)) / area / 1e6
        is_new = (star_radii >= inner) & (star_radii < outer) & (last.births > 1000 - span)
        rate = last.masses[0] * is_new.sum() / area / (1e6 * span)
        name = f"rate over Kennicutt's, {inner} to {outer} kpc, at {column:.0f} M☉/pc²"
        checks.report(name, rate / (1.5e-4 * column**1.4), 1 / 3, 3)


def starburst(checks: Checks) -> None:
    flags, full = "--until 600 --log-every 10", "--bodies 300000 --softening 0.2 --dt 0.5 --step-levels 3"
    small, apart = "--bodies 2500 --step-levels 3", "--set encounter.pericenter=1000 --set encounter.separation=1001"
    rates, central = [], []
    for orbit in ("", apart):
        rates.append(checks.run("lesson-starburst", f"{flags} {orbit}", full, small)["star_formation_rate"])
        gas = last_gas(checks)
        positions = np.vstack([gas.positions, gas.star_positions])
        # Left alone, one galaxy stands for both.
        positions = positions[positions[:, 0] > 0] if orbit else positions
        central.append(np.mean(np.linalg.norm(positions - np.median(positions, axis=0), axis=1) < 2))
    checks.report("peak rate over that of the same discs left alone", np.max(rates[0] / rates[1]), 2, np.inf)
    checks.report("gas and new stars within 2 kpc, likewise", central[0] / central[1], 2, np.inf)


CHECKS: dict[str, Callable[[Checks], None]] = {
    check.__name__.replace("_", "-"): check for check in (sod, sedov, evrard, gas_sphere, disc, starburst)
}


def main() -> int:
    parser = parser_for(__doc__, CHECKS)
    parser.add_argument("--gas-sphere", nargs=2, type=Path, metavar=("FILE", "ENERGIES"), help="see docs/test-data.md")
    arguments = parser.parse_args()
    lacks_files = not arguments.names and not arguments.gas_sphere
    return run_checks(parser, {name: it for name, it in CHECKS.items() if not (lacks_files and it is gas_sphere)})


if __name__ == "__main__":
    sys.exit(main())
