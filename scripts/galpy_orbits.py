#!/usr/bin/env python3
"""Write the orbits that the tests of fixed potentials are held to, as galpy integrates them.

    scripts/galpy_orbits.py > src/scene/tests/galpy-orbits.toml

It needs galpy. The units are kpc and km/s with G = 1, so galpy's values do not depend on its constants.
"""

import math
from typing import Any

import galpy
import numpy as np
from galpy import potential
from galpy.orbit import Orbit

# galpy works in units of this length and speed.
RO, VO = 8.0, 220.0
GM = RO * VO**2
DURATION = 1.0
# A loop that is inclined to the plane, and a plunge through the bulge and the disc.
STARTS = [((9.0, 1.0, 4.0), (-40.0, 150.0, 60.0)), ((3.0, -0.5, 1.0), (-60.0, 70.0, 45.0))]


def models() -> dict[str, Any]:
    """Each model as a scene spells it, and as galpy does."""
    virial_mass = math.log(13.0) - 12.0 / 13.0
    return {
        '{ model = "plummer", mass = 6e5, scale_radius = 2 }': potential.PlummerPotential(amp=6e5 / GM, b=2 / RO),
        '{ model = "hernquist", mass = 8e5, scale_radius = 3 }': potential.HernquistPotential(
            amp=2 * 8e5 / GM, a=3 / RO
        ),
        '{ model = "miyamoto-nagai", mass = 5e5, scale_radius = 3, scale_height = 0.4 }': (
            potential.MiyamotoNagaiPotential(amp=5e5 / GM, a=3 / RO, b=0.4 / RO)
        ),
        '{ model = "nfw", mass = 4e6, scale_radius = 15, concentration = 12 }': potential.NFWPotential(
            amp=4e6 / GM / virial_mass, a=15 / RO
        ),
        '{ model = "logarithmic", speed = 200, scale_radius = 1.5, flattening = 0.8 }': (
            potential.LogarithmicHaloPotential(amp=(200 / VO) ** 2, core=1.5 / RO, q=0.8)
        ),
        '{ model = "milky-way" }': potential.MWPotential2014,
    }


def zero_point(spelling: str, model: Any) -> float:
    """galpy's potential where Holmberg's is zero."""
    if "logarithmic" in spelling:
        return -((200 / VO) ** 2) * math.log(RO)
    # Some versions of galpy put the bulge's zero at the centre.
    return float(model[0](1e30, 0.0)) if "milky-way" in spelling else 0.0


def main() -> None:
    print(f"# Made by scripts/galpy_orbits.py with galpy {galpy.__version__}.")
    for spelling, model in models().items():
        for (x, y, z), (vx, vy, vz) in STARTS:
            radius = math.hypot(x, y)
            outward, around = (x * vx + y * vy) / radius, (x * vy - y * vx) / radius
            orbit = Orbit([radius / RO, outward / VO, around / VO, z / RO, vz / VO, math.atan2(y, x)])
            end = DURATION * VO / RO
            orbit.integrate(np.linspace(0.0, end, 2001), model, method="dop853_c", rtol=1e-14, atol=1e-14)
            depth = potential.evaluatePotentials(model, radius / RO, z / RO) - zero_point(spelling, model)
            print(f"\n[[orbit]]\npotential = '{spelling}'\nduration = {DURATION}")
            print(f"start = [{[x, y, z]}, {[vx, vy, vz]}]\nstart_potential = {depth * VO**2:.12g}")
            position = ", ".join(f"{RO * axis(end):.11g}" for axis in (orbit.x, orbit.y, orbit.z))
            velocity = ", ".join(f"{VO * axis(end):.11g}" for axis in (orbit.vx, orbit.vy, orbit.vz))
            print(f"end = [[{position}], [{velocity}]]")


if __name__ == "__main__":
    main()
