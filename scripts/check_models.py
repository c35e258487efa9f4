#!/usr/bin/env python3
"""Run the long checks of docs/models.md on a GPU, print their figures, and draw their plots.

    scripts/check_models.py [--out FOLDER] [--holmberg PROGRAM] [CHECK ...]

It needs numpy, h5py and matplotlib. Everything is measured here from Holmberg's snapshots, and
not by Holmberg. The exit status is 1 if a figure is out of bounds.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

FRACTIONS = (0.1, 0.5, 0.9)
# GADGET's particle types.
HALO, DISC, BULGE, STARS, POINTS = 1, 2, 3, 4, 5
# In kpc, solar masses and Myr.
GRAVITY = 4.498502e-12

# With G = M = 1: the recipe, the softening, the step, and the exact 10, 50 and 90% radii if known.
SPHERES: dict[str, tuple[str, float, float, tuple[float, ...]]] = {
    "plummer": (f"scale_radius = {3 * math.pi / 16}", 0.01, 0.01, (0.3087, 0.7686, 2.1837)),
    "hernquist": ("scale_radius = 1", 0.05, 0.04, tuple(f**0.5 / (1 - f**0.5) for f in FRACTIONS)),
    "king": ("scale_radius = 0.3\nw0 = 6", 0.02, 0.01, ()),
    "nfw": ("scale_radius = 1\nconcentration = 10", 0.1, 0.15, ()),
}


@dataclass
class Part:
    """The bodies of one particle type at one moment."""

    masses: Array
    positions: Array
    velocities: Array

    def massive(self) -> "Part":
        keep = self.masses > 0
        return Part(self.masses[keep], self.positions[keep], self.velocities[keep])

    def radii(self) -> Array:
        """The Lagrangian radii about the median centre."""
        distances = np.linalg.norm(self.positions - np.median(self.positions, axis=0), axis=1)
        return np.asarray(np.quantile(distances, FRACTIONS))


class Checks:
    """Runs Holmberg, and keeps the verdict."""

    def __init__(self, program: str, out: Path) -> None:
        self.program, self.out, self.passed = program, out, True

    def diagnostics(self, scene: str, *flags: str) -> dict[str, Any]:
        command = [self.program, "run", scene, "--json", *flags]
        return dict(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))

    def series(self, scene: str, until: float, count: int, *flags: str) -> Iterator[tuple[float, dict[int, Part]]]:
        """Snapshots from the start to `until`. Afterwards, `self.log` holds the run's measurements."""
        with tempfile.TemporaryDirectory() as folder:
            outputs = ("--out", f"{folder}/run.hdf5", "--log", f"{folder}/log.csv")
            self.diagnostics(scene, "--until", str(until), "--every", str(until / count), *outputs, *flags)
            self.log = np.genfromtxt(f"{folder}/log.csv", delimiter=",", names=True)
            for path in sorted(Path(folder).glob("run_*.hdf5")):
                with h5py.File(path) as file:
                    columns = ("Masses", "Coordinates", "Velocities")
                    groups = [name for name in file if name.startswith("PartType")]
                    parts = {int(name[-1]): Part(*(file[name][key][:] for key in columns)) for name in groups}
                    yield float(file["Header"].attrs["Time"].item()), parts

    def report(self, what: str, value: float, least: float, most: float) -> None:
        holds = least <= value <= most
        self.passed &= holds
        print(f"{'ok  ' if holds else 'FAIL'} {what}: {value:.4g} (from {least:.4g} to {most:.4g})", flush=True)

    def drift(self, axes: Any, name: str, times: list[float], radii: list[Array], bound: float) -> None:
        """Reports and plots how far Lagrangian radii stray from their first values."""
        change = 100 * (np.array(radii) / radii[0] - 1)
        for column, fraction in enumerate(FRACTIONS):
            worst = np.abs(change[:, column]).max()
            self.report(f"{name}, largest change of the {fraction:.0%} radius, in %", worst, 0, bound)
            axes.plot(times, change[:, column], label=f"{fraction:.0%} of the mass")
        axes.set(title=name, ylabel="change of radius (%)", ylim=(-bound, bound))

    def save(self, figure: Any, name: str) -> None:
        figure.savefig(self.out / f"{name}.png", dpi=80)


def isolated_disc(checks: Checks) -> None:
    times: list[float] = []
    radii: dict[int, list[Array]] = {DISC: [], BULGE: [], HALO: []}
    heights, profiles = [], []
    # Farther out, an annulus has too few bodies to show a ripple of a few per cent.
    edges = np.linspace(0, 12, 25)
    for time, parts in checks.series("isolated-disc", 1000, 20):
        times.append(time)
        for kind, history in radii.items():
            history.append(parts[kind].massive().radii())
        disc = parts[DISC].massive()
        offsets = disc.positions - np.median(disc.positions, axis=0)
        heights.append(offsets[:, 2].std())
        profiles.append(np.histogram(np.hypot(offsets[:, 0], offsets[:, 1]), edges)[0])

    figure, (top, bottom) = plt.subplots(2, 3, figsize=(12, 6), layout="constrained")
    for axes, name, history in zip(top, ("disc", "bulge", "halo"), radii.values()):
        checks.drift(axes, name, times, history, 3)
        axes.set(xlabel="time (Myr)")
    top[0].legend()
    thickening = 100 * (np.array(heights) / heights[0] - 1)
    bottom[0].plot(times, thickening)
    bottom[0].set(title="old disc", xlabel="time (Myr)", ylabel="growth of rms height (%)", ylim=(-5, 15))
    bottom[1].plot(checks.log["time"], checks.log["virial_ratio"])
    bottom[1].set(title="whole galaxy", xlabel="time (Myr)", ylabel="virial ratio", ylim=(0.98, 1.02))
    # A ring would be a slanting stripe here.
    ripples = 100 * (np.array(profiles) / profiles[0] - 1)
    image = bottom[2].pcolormesh(times, edges[1:] - 0.25, ripples.T, cmap="RdBu_r", vmin=-20, vmax=20)
    bottom[2].set(title="change of surface density (%)", xlabel="time (Myr)", ylabel="radius (kpc)")
    figure.colorbar(image)
    checks.save(figure, "isolated-disc")

    checks.report("thickening of the old disc, in %", thickening.max(), -15, 15)
    checks.report(
        "largest departure of the virial ratio from one", np.abs(checks.log["virial_ratio"] - 1).max(), 0, 0.02
    )
    checks.report("largest energy error", np.abs(checks.log["energy_error"]).max(), 0, 1e-3)
    # A disc out of balance sheds its ring at once. Later, spiral arms grow from the noise in the outer disc.
    is_early, is_inner = np.array(times) <= 300, edges[1:] <= 5
    checks.report("largest ripple in the first 300 Myr, in %", np.abs(ripples[is_early]).max(), 0, 8)
    checks.report("largest ripple inside 5 kpc, in %", np.abs(ripples[:, is_inner]).max(), 0, 8)
    print(f"     largest ripple anywhere, in %: {np.abs(ripples).max():.4g}")


def king_radii(w0: float) -> tuple[float, ...]:
    """King's 10, 50 and 90% radii in King radii, from his equation."""

    def density(w: float) -> float:
        return math.exp(w) * math.erf(math.sqrt(w)) - math.sqrt(4 * w / math.pi) * (1 + 2 * w / 3)

    step, depth, masses = 1e-4, w0, [0.0]
    while depth > 0:
        radius = step * len(masses)
        masses.append(masses[-1] + 9 * density(depth) / density(w0) * radius**2 * step)
        depth -= step * masses[-1] / (radius + step / 2) ** 2
    return tuple(step * float(np.searchsorted(masses, fraction * masses[-1])) for fraction in FRACTIONS)


def spheres(checks: Checks) -> None:
    figure, row = plt.subplots(1, len(SPHERES), figsize=(12, 3), layout="constrained")
    for axes, (model, (recipe, softening, step, exact)) in zip(row, SPHERES.items()):
        with tempfile.TemporaryDirectory() as folder:
            scene = Path(folder, "sphere.toml")
            settings = f"bodies = 262144\n[simulation]\nsoftening = {softening}\ndt = {step}\n"
            scene.write_text(f'{settings}[[sphere]]\nmodel = "{model}"\nmass = 1\n{recipe}\n')
            start = checks.diagnostics(str(scene), "--steps", "0")
            crossing = (-2 * (start["kinetic_energy"] + start["potential_energy"])) ** -1.5
            kind = HALO if model == "nfw" else STARS
            series = checks.series(str(scene), 10 * crossing, 20)
            run = [(time / crossing, parts[kind].radii()) for time, parts in series]
        checks.drift(axes, model, [time for time, _ in run], [radii for _, radii in run], 2)
        axes.set(xlabel="crossing times")
        exact = tuple(0.3 * radius for radius in king_radii(6)) if model == "king" else exact
        if exact:
            errors = [100 * np.abs(radii / exact - 1).max() for _, radii in run]
            checks.report(f"{model}, radii against the exact ones at the start, in %", errors[0], 0, 2)
            checks.report(f"{model}, radii against the exact ones throughout, in %", max(errors), 0, 2)
    row[0].legend()
    checks.save(figure, "spheres")


def cold_collapse(checks: Checks) -> None:
    run = [(time, parts[STARS].radii()[1]) for time, parts in checks.series("cold-collapse", 1.0, 40)]
    times, radii = np.array(run).T
    halved = np.interp(-0.5, -radii / radii[0], times)
    checks.report("time at which the half-mass radius halves", halved, 0.98 * 0.909, 1.02 * 0.909)


def milky_way_andromeda(checks: Checks) -> None:
    with tempfile.TemporaryDirectory() as folder:
        flags = ("--bodies", "250000", "--until", "7500", "--log-every", "10", "--log", f"{folder}/log.csv")
        checks.diagnostics("milky-way-andromeda", *flags)
        log = np.genfromtxt(f"{folder}/log.csv", delimiter=",", names=True)
    times, separations = log["time"] / 1000, log["separation"]
    first = int(np.argmax((np.diff(separations) > 0) & (separations[1:] < 0.5 * separations[0])))
    checks.report("first pericentre, in Gyr", times[first], 3.6, 4.3)
    checks.report("its distance, in kpc", separations[first], 25, 45)
    checks.report("last time more than 5 kpc apart, in Gyr", times[separations > 5][-1], 3.6, 7)
    figure, axes = plt.subplots(figsize=(6, 3), layout="constrained")
    axes.plot(times, separations)
    axes.set(xlabel="time from now (Gyr)", ylabel="separation (kpc)", title="The Milky Way and Andromeda")
    checks.save(figure, "milky-way-andromeda")


def toomre(checks: Checks) -> None:
    for sense, least, most in (("prograde", 15, 100), ("retrograde", 0, 2)):
        *_, (_, parts) = checks.series(f"toomre-{sense}", 1100, 1)
        stars, points = parts[DISC], parts[POINTS]
        speeds = np.linalg.norm(stars.velocities - points.velocities[0], axis=1)
        distances = np.linalg.norm(stars.positions - points.positions[0], axis=1)
        unbound = np.mean(speeds**2 / 2 > GRAVITY * points.masses[0] / distances)
        checks.report(f"tracers unbound by the {sense} passage, in %", 100 * unbound, least, most)


CHECKS: dict[str, Callable[[Checks], None]] = {
    check.__name__.replace("_", "-"): check
    for check in (isolated_disc, spheres, cold_collapse, milky_way_andromeda, toomre)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="CHECK", help=f"any of {', '.join(CHECKS)}; by default all")
    parser.add_argument("--holmberg", default="holmberg", help="the program to check")
    parser.add_argument("--out", type=Path, default=Path("."), help="the folder for the plots")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(CHECKS):
        parser.error(f"there is no check called {', '.join(unknown)}")
    arguments.out.mkdir(parents=True, exist_ok=True)
    checks = Checks(arguments.holmberg, arguments.out)
    for name in arguments.names or CHECKS:
        print(name, flush=True)
        CHECKS[name](checks)
    return 0 if checks.passed else 1


if __name__ == "__main__":
    sys.exit(main())
