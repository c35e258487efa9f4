"""Open what Holmberg writes with pynbody, yt, swiftsimio and h5py, and what h5py and astropy write with Holmberg.

Run in an empty folder, with the path of the program as the one argument.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pynbody
import swiftsimio
import yt.loaders
from astropy import coordinates, table, units, wcs
from astropy.io import fits
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray

Table = NDArray[np.float64]

GADGET_GRAVITY = 43007.1
COUNT = 3000
POPULATIONS = ["gas", "halo", "disc", "bulge", "stars"]


def holmberg(arguments: str) -> None:
    subprocess.run([sys.argv[1], *arguments.split()], check=True, stdout=subprocess.DEVNULL)


def read_csv(name: str) -> Table:
    return np.loadtxt(name, delimiter=",", skiprows=1, usecols=range(7))


def table_of(masses: Any, positions: Any, velocities: Any) -> Table:
    return np.column_stack([np.asarray(column, dtype=np.float64) for column in (masses, positions, velocities)])


def check_what_we_write(bodies: Table) -> None:
    """The populations are interleaved, and only the halo's masses are all equal."""
    types = np.arange(COUNT) % len(POPULATIONS)
    bodies[types == 1, 0] = 0.125
    rows = [",".join([*map(repr, row), POPULATIONS[types[at]], str(at + 1)]) for at, row in enumerate(bodies.tolist())]
    Path("in.csv").write_text("\n".join(["mass,x,y,z,vx,vy,vz,population,id", *rows]))
    for extension in ("hdf5", "gadget", "tipsy"):
        holmberg(f"convert in.csv out.{extension} --units gadget --softening 0.25")
    holmberg("run in.csv --units gadget --precision double --steps 0 --forces --out run.hdf5")

    for name in ("out.hdf5", "run.hdf5"):
        with h5py.File(name) as file:
            assert_array_equal(file["Header"].attrs["NumPart_Total"], np.bincount(types, minlength=6))
            assert file["Parameters"].attrs["UnitLength_in_cm"] == 3.085678e21
            for number in range(len(POPULATIONS)):
                group = file[f"PartType{number}"]
                assert_array_equal(group["ParticleIDs"], 1 + np.flatnonzero(types == number))
                assert_array_equal(
                    table_of(group["Masses"], group["Coordinates"], group["Velocities"]), bodies[types == number]
                )

    for name, tolerance in (("out.hdf5", 0.0), ("run.hdf5", 0.0), ("out.gadget", 1e-7)):
        snapshot = pynbody.load(name)
        order = np.argsort(snapshot["iord"])
        assert_allclose(table_of(snapshot["mass"], snapshot["pos"], snapshot["vel"])[order], bodies, rtol=tolerance)
    assert_allclose(float(pynbody.load("out.hdf5")["pos"].units.ratio("kpc")), 1, rtol=1e-5)

    snapshot = pynbody.load("out.tipsy")
    by_family = np.argsort(np.minimum(types, 2), kind="stable")
    assert_allclose(
        table_of(snapshot["mass"] / GADGET_GRAVITY, snapshot["pos"], snapshot["vel"]), bodies[by_family], rtol=2e-7
    )
    assert_array_equal(snapshot.dm["eps"], 0.25)


def check_what_we_read(bodies: Table) -> None:
    storage: list[dict[str, Any]] = [
        {},
        {"dtype": ">f8"},
        {"dtype": "<f4", "chunks": True, "compression": "gzip", "shuffle": True, "fletcher32": True},
        {"dtype": ">f4", "compression": "lzf"},
    ]
    for layout in ({}, {"libver": ("v110", "v110")}, {"userblock_size": 1024}, {"track_order": True}):
        for options in storage:
            with h5py.File("theirs.h5", "w", **layout) as file:
                file.create_group("Header").attrs.update(
                    Time=3, NumPart_ThisFile=[0.0, COUNT], Code="by hand", Flag=True
                )
                group = file.create_group("PartType1")
                for name, values in (
                    ("Masses", bodies[:, 0]),
                    ("Coordinates", bodies[:, 1:4]),
                    ("Velocities", bodies[:, 4:]),
                ):
                    group.create_dataset(name, data=values, **options)
                group["ParticleIDs"] = np.arange(COUNT)
                file["DMParticles"] = h5py.SoftLink("/PartType1")
            holmberg("convert theirs.h5 ours.csv")
            assert_array_equal(read_csv("ours.csv"), bodies.astype(options.get("dtype", "f8")))


def assert_physical(masses: Any, positions: Any, velocities: Any, time: Any, expected: Table) -> None:
    """In Msun, kpc, km/s and Myr. Readers group bodies by type, and round the Sun's mass in their own ways."""
    found = table_of(masses, positions, velocities)
    assert_allclose(found[np.argsort(found[:, 0])], expected[np.argsort(expected[:, 0])], rtol=5e-4, atol=1e-3)
    assert_allclose(float(time), 40, rtol=5e-4)


def check_with_pynbody(name: str, expected: Table) -> None:
    snapshot = pynbody.load(name)
    wanted = {"mass": "Msol", "pos": "kpc", "vel": "km s^-1"}
    masses, positions, velocities = (snapshot[key].in_units(unit, a=1, h=1) for key, unit in wanted.items())
    assert_physical(masses, positions, velocities, snapshot.properties["time"].in_units("Myr", a=1, h=1), expected)


def check_with_yt(name: str, expected: Table) -> None:
    dataset = yt.loaders.load(name)
    everything = dataset.all_data()
    wanted = {"mass": "Msun", "position": "kpc", "velocity": "km/s"}
    masses, positions, velocities = (everything["all", f"particle_{key}"].to(unit) for key, unit in wanted.items())
    assert_physical(masses, positions, velocities, dataset.current_time.to("Myr"), expected)


def check_with_swiftsimio(name: str, expected: Table) -> None:
    dataset = swiftsimio.load(name)
    groups = [getattr(dataset, group) for group in dataset.metadata.present_group_names]
    wanted = {"masses": "Msun", "coordinates": "kpc", "velocities": "km/s"}
    masses, positions, velocities = (
        np.concatenate([getattr(group, key).to_value(unit) for group in groups]) for key, unit in wanted.items()
    )
    assert_physical(masses, positions, velocities, dataset.metadata.time.to("Myr"), expected)


def check_physical_units(bodies: Table) -> None:
    """A galactic table, through each way out that a notice offers."""
    expected = bodies * [1, 10, 10, 10, 100, 100, 100]
    expected[:, 0] = 1e6 * (1 + np.arange(COUNT))
    in_galactic = expected / [1, 1, 1, 1, *[977.792222] * 3]
    rows = [",".join([*map(repr, row), POPULATIONS[1 + at % 4], "40"]) for at, row in enumerate(in_galactic.tolist())]
    Path("galactic.csv").write_text("\n".join(["# units: galactic", "mass,x,y,z,vx,vy,vz,population,time", *rows]))
    in_box = expected + [0, 100, 100, 100, 0, 0, 0]
    cures = "--to-units gadget --into-box=200"

    holmberg("convert galactic.csv plain.hdf5")
    holmberg("convert galactic.csv swift.hdf5 --swift-params swift.yml")
    for name in ("plain.hdf5", "swift.hdf5"):
        check_with_pynbody(name, expected)
        check_with_swiftsimio(name, expected)
    with h5py.File("swift.hdf5") as file:
        assert [group for group in file if group.startswith("PartType")] == ["PartType1"]
        half = file["Header"].attrs["BoxSize"] / 2
        assert half > np.abs(expected[:, 1:4]).max() and f"shift: [{half}," in Path("swift.yml").read_text()

    for extension in ("hdf5", "gadget"):
        holmberg(f"convert galactic.csv converted.{extension} {cures}")
        holmberg(f"run galactic.csv --steps 0 --precision double --out stepped.{extension} {cures}")
        for name in (f"converted.{extension}", f"stepped.{extension}"):
            check_with_yt(name, in_box)
    check_with_pynbody("stepped.hdf5", in_box)
    check_with_swiftsimio("stepped.hdf5", in_box)
    holmberg("convert galactic.csv megaparsecs.gadget --to-units 1e10Msun,Mpc,km/s")
    check_with_pynbody("megaparsecs.gadget", expected)


def check_astropy_tables(bodies: Table) -> None:
    ids = np.arange(COUNT, dtype=np.uint64) + 2**63
    columns = {
        "ID": ids,
        "name": [f"star, {row}" for row in range(COUNT)],
        "Mass": bodies[:, 0] * units.Unit("1e10 solMass"),
        "flag": bodies[:, 1] > 0,
    }
    position, velocity = bodies[:, 1:4] * units.kpc, bodies[:, 4:] * units.km / units.s
    table.QTable({**columns, "pos": position, "vel": velocity}).write("vectors.fits.gz")
    apart = {**dict(zip("xyz", position.T, strict=True)), **dict(zip(["vx", "vy", "vz"], velocity.T, strict=True))}
    for name in ("apart.fits", "apart.ecsv"):
        table.QTable({**columns, **apart}).write(name)
    for name in ("vectors.fits.gz", "apart.fits", "apart.ecsv"):
        holmberg(f"convert {name} ours.csv --to-units gadget")
        assert_array_equal(read_csv("ours.csv"), bodies)
        assert Path("ours.csv").read_text().splitlines()[-1].endswith(f',{ids[-1]},"star, {COUNT - 1}"')


def check_fits_maps() -> None:
    """A clump of 1e9 suns, 3 kpc right of the middle and 2 kpc above it, that recedes at 100 ± 30 km/s."""
    random = np.random.default_rng(7)
    position = random.normal([3, 2, 0], 0.2, (4000, 3))
    velocity = random.normal([0, 0, -100], 30, (4000, 3))
    rows = np.column_stack([np.full(4000, 0.1 / 4000), position, velocity])
    np.savetxt("clump.csv", rows, delimiter=",", header="mass,x,y,z,vx,vy,vz", comments="")

    def read(flags: str) -> tuple[units.Quantity, wcs.WCS]:
        view = "--units gadget --view z --center 0,0,0 --width 16 --size 128x96"
        holmberg(f"render clump.csv {view} {flags} --out map.fits")
        with fits.open("map.fits", memmap=False) as file:
            file.verify("exception")
            return file[0].data * units.Unit(file[0].header["BUNIT"], format="fits"), wcs.WCS(file[0].header)

    def middle(image: units.Quantity) -> list[float]:
        return [np.average(places, weights=image.value) for places in np.indices(image.shape)[::-1]]

    density, sky = read("--distance 90Mpc --set look.map.coordinates=[190,30]")
    assert_allclose((density.sum() * (0.125 * units.kpc) ** 2).to_value("solMass"), 1e9, rtol=2e-3)
    east, north = coordinates.SkyCoord(190, 30, unit="deg").spherical_offsets_to(sky.pixel_to_world(*middle(density)))
    assert_allclose([east.radian * 90e3, north.radian * 90e3], [-3, 2], atol=0.02)
    assert_allclose([it.to_value("kpc") for it in read("")[1].pixel_to_world(*middle(density))], [3, 2], atol=0.02)
    for quantity, expected in [("velocity", 100), ("dispersion", 30)]:
        assert_allclose(read(f"--map {quantity} --set look.smoothing=4")[0][64, 88].to_value("km/s"), expected, atol=3)
    cut, axes = read("--map position-velocity --distance 90Mpc --set look.map.slit=8 --set look.map.top_speed=300")
    offset, speed = axes.pixel_to_world(*middle(cut))
    assert_allclose([offset.to_value("rad") * 90e3, speed.to_value("km/s")], [3, 100], rtol=0.02)
    assert_allclose((cut.sum() * 0.125 * 6.25 * units.Unit("kpc km/s")).to_value("solMass"), 1e9, rtol=5e-3)


def main() -> None:
    bodies = np.random.default_rng(1941).normal(size=(COUNT, 7))
    bodies[:, 0] = np.abs(bodies[:, 0])
    check_what_we_write(bodies)
    check_what_we_read(bodies)
    check_physical_units(bodies)
    check_astropy_tables(bodies)
    check_fits_maps()


if __name__ == "__main__":
    main()
