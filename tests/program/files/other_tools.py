"""Open what Holmberg writes with pynbody and h5py, and what h5py writes with Holmberg.

Run in an empty folder, with the path of the program as the one argument.
"""

import subprocess
import sys
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pynbody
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


def main() -> None:
    bodies = np.random.default_rng(1941).normal(size=(COUNT, 7))
    bodies[:, 0] = np.abs(bodies[:, 0])
    check_what_we_write(bodies)
    check_what_we_read(bodies)


if __name__ == "__main__":
    main()
