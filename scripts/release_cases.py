"""The runs and pictures that compare_release.py holds to a release."""

from collections.abc import Iterator
from dataclasses import dataclass

INTEGRATORS = ["leapfrog", "euler", "symplectic-euler", "rk4", "yoshida4"]
METHODS = {
    "portable": "--solver direct --kernel portable",
    "pair-once": "--solver direct --kernel pair-once",
    "tree": "--solver tree",
    "double": "--precision double",
}
END_STATE = "--out end.csv --forces --log log.csv --json"

# Written beside every case's outputs.
SCENES = {
    # Mixed softening with no tracers, away from the origin and on the move.
    "spheres.toml": """
version = 1
simulation = { softening = 0.02, dt = 0.01 }
sphere = [
    { name = "A", model = "plummer", mass = 1, scale_radius = 0.5, position = [30, 1, 0], velocity = [0, 2, 0] },
    { name = "B", model = "hernquist", mass = 0.3, scale_radius = 0.3, position = [32, 0, 1], softening = 0.07 },
]
""",
    # A film of a few frames that changes all that a keyframe can, with a named star for a label and a trail.
    "film.toml": """
version = 1
units = "galactic"
simulation = { softening = 0.3, dt = 2 }
encounter = { pericenter = 10, separation = 35 }
galaxy = [
    { name = "A", preset = "spiral", inclination = 30, disc.named_stars = [{ name = "Sun", radius = 8 }] },
    { name = "B", preset = "dwarf", inclination = 70, share = 0.3 },
]
look = { field_stars = 1, trails = 15 }

[film]
fps = 4
title = "A title\\nand its second line"
captions = [{ from = 0.4, to = 2, text = "A caption" }]
keyframes = [
    { second = 0, time = 0, width = 80 },
    { second = 1, time = 13, azimuth = 40, elevation = 15, follow = "A", width = 30 },
    { second = 2, time = 21, roll = 20, center = [3, 0, 1], exposure = 1 },
]
""",
}


@dataclass(frozen=True)
class Case:
    name: str
    commands: list[str]
    # Which program takes each command, for the outputs that are held to OLD's. By default NEW takes all.
    sides: tuple[str, ...] = ()

    @property
    def uses_tree(self) -> bool:
        return self.name == "run automatic solver" or METHODS["tree"] in self.commands[0]


def runs(scale: int) -> Iterator[Case]:
    def method(name: str) -> str:
        # Counts fill no whole number of tiles. The CPU sums every pair, so it is given fewer.
        return f"{METHODS[name]} --bodies {min(301 * scale, 2001) if name == 'double' else 1501 * scale}"

    def case(name: str, arguments: str) -> Case:
        return Case(f"run {name}", [f"run {arguments} {END_STATE}"])

    for name in METHODS:
        yield case(f"{name} plain", f"plummer {method(name)} --steps 12")
        yield case(f"{name} tracers", f"two-discs {method(name)} --softening 0.3 --steps 6")
        yield case(f"{name} mixed softening", f"spheres.toml {method(name)} --steps 6")
        yield case(f"{name} tracers and mixed", f"two-discs {method(name)} --set galaxy.halo.softening=1 --steps 6")
        yield case(f"{name} restricted", f"two-discs {method(name)} --set restricted=true --steps 12")
    for integrator in INTEGRATORS:
        for name in ["portable", "double"]:
            # The log's rows and the end fall between steps.
            start = f"spheres.toml {method(name)} --integrator {integrator} --until 0.087 --log-every 0.025"
            yield case(f"{name} {integrator}", start)
            yield case(f"{name} {integrator} damped", f"{start} --set simulation.damping=0.7")
    yield case("tree rk4", f"two-discs {method('tree')} --integrator rk4 --theta 0.5 --until 1.7")
    yield case("pair-once yoshida4", f"two-discs {method('pair-once')} --integrator yoshida4 --until 1.7")
    yield case("small tiles", f"plummer {method('portable')} --tile-size 32 --steps 4")
    yield case("automatic solver", f"plummer --bodies {13_000 * scale} --steps 2")
    yield case("no steps", f"plummer {method('portable')} --steps 0")
    yield case("many steps", "figure-eight --precision single --steps 3000")
    yield case("planets", "solar-system --until 300.2")
    yield case("point masses and rings", f"toomre-prograde --bodies {1501 * scale} --until 20.2")
    plots = "--plot separation=separation.csv --plot rotation-curve=curve.csv"
    yield case("series and plots", f"two-discs {method('tree')} --until 3.2 --every 1.25 {plots}")

    checkpoints = {
        "single": f"spheres.toml {method('portable')} --set simulation.damping=0.3 --steps 5",
        "double": f"spheres.toml {method('double')} --integrator yoshida4 --until 0.055",
        "between steps": f"spheres.toml {method('tree')} --until 0.055",
    }
    for name, start in checkpoints.items():
        commands = [f"run {start} --out half.hdf5", f"run half.hdf5 --until 0.1 {END_STATE}"]
        yield Case(f"checkpoint {name} from old to new", commands, ("old", "new"))
        yield Case(f"checkpoint {name} from new to old", commands, ("new", "old"))


def pictures(scale: int) -> Iterator[Case]:
    bodies = f"--bodies {4001 * scale}"
    galaxies = f"film.toml {bodies} --at 5"
    unnamed = """--set 'compare.labels=["", ""]'"""
    # Bodies lie beside and behind the camera, and some are very near it.
    inside = "--follow A --width 4 --set camera.field_of_view=100 --set camera.elevation=8"

    def case(name: str, arguments: str, out: str = "x.png", size: str = "320x180") -> Case:
        return Case(f"picture {name}", [f"render {arguments} --no-text --size {size} --out {out}"])

    for look in ["photo", "sprites", "points"]:
        for projection in ["perspective", "orthographic"]:
            # Sixteen bits show a difference that eight would round away.
            yield case(
                f"{look} {projection}", f"{galaxies} --look {look} --set camera.projection={projection} --bits 16"
            )
        yield case(f"{look} from inside", f"{galaxies} --look {look} {inside} --bits 16")
    yield case("photo bare", f"{galaxies} --set look.trails=0 --set look.field_stars=0")
    yield case("photo linear", f"{galaxies} --set camera.roll=25", "x.exr")
    yield case("photo by speed", f"{galaxies} --color-by speed --show all")
    yield case("photo supersampled", f"{galaxies} --supersample 3", size="161x91")
    # A tile is at most 4,096 samples wide.
    yield case("photo in tiles", f"{galaxies} --supersample 2 --follow A --width 60", size="2100x96")
    yield case("sprites in tiles", f"{galaxies} --look sprites --follow A --width 60", size="4200x96")
    yield case("map in tiles", f"{galaxies} --map density --follow A --width 60", "x.npy", "4200x64")
    # Under 200 pixels a map has no lettered axes.
    yield case("map of density", f"{galaxies} --map density --show all", size="228x190")
    yield case("map of velocity", f"{galaxies} --map velocity --follow A --view edge-on --width 40", size="228x190")
    yield case("map of density as a grid", f"{galaxies} --map density", "x.npy", "128x96")
    yield case("map of velocity as a grid", f"{galaxies} --map velocity --view x", "x.npy", "128x96")
    yield case("trails", "solar-system --at 400.2 --bits 16")
    yield case("trails from inside", "solar-system --at 400 --width 1 --set camera.elevation=4 --bits 16")
    yield case("trails orthographic", "holmberg-1941 --at 1 --set camera.projection=orthographic")
    yield case("comparison", f"lesson-tails {bodies} --at 30.5 {unnamed}", size="480x180")
    yield case("comparison in double precision", f"lesson-integrators --at 3 {unnamed}", size="480x180")

    yield case("film directed", f"film.toml {bodies}", "x_####.png")
    yield case("film directed in part", f"film.toml {bodies} --frames 5..7", "x_####.png")
    yield case(
        "film undirected", f"spheres.toml {bodies} --seconds 1 --fps 4 --until 0.105 --turntable 50", "x_####.png"
    )
    yield case("film to its own end", f"plummer {bodies} --set film.until=0.05 --seconds 1 --fps 3", "x_####.png")
    yield case("film of a comparison", f"lesson-integrators --seconds 1 --fps 3 --until 2 {unnamed}", "x_####.png")

    size = "--no-text --size 320x180"
    series = f"run film.toml {bodies} --until 12 --every 4 --out snapshot.hdf5"
    film = f"render snapshot_*.hdf5 --seconds 1 --fps 5 {size} --out x_####.png"
    still = f"render snapshot_*.hdf5 --scene film.toml --at 6.5 {size} --out still.png"
    yield Case("picture playback", [series, film, still])
    again = [f"render {galaxies} {size} --out first.png", f"render first.png {size} --out again.png"]
    yield Case("picture made again from old to new", again, ("old", "new"))


def cases(scale: int) -> list[Case]:
    return [*runs(scale), *pictures(scale)]
