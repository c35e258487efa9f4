"""What check_gas.py and check_atoms.py share: running Holmberg, and holding its figures to bounds."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np


@dataclass
class Checks:
    """Runs Holmberg in a folder, and keeps the verdict."""

    arguments: argparse.Namespace
    folder: Path
    passed: bool = True
    end: dict[str, Any] = field(default_factory=dict)

    @property
    def is_small(self) -> bool:
        return bool(self.arguments.small)

    def run(self, scene: str, flags: str, full: str = "", small: str = "") -> Any:
        """Leaves `end.hdf5` and the last diagnostics, and returns the log."""
        outputs = ["--out", str(self.folder / "end.hdf5"), "--log", str(self.folder / "log.csv"), "--json"]
        size = small if self.is_small else full
        command = [self.arguments.holmberg, "run", scene, *flags.split(), *size.split(), *outputs]
        self.end = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        return np.genfromtxt(self.folder / "log.csv", delimiter=",", names=True)

    def report(self, name: str, value: float, least: float, most: float) -> None:
        is_good = least <= value <= most
        self.passed &= is_good
        print(f"  {name}: {value:.4g} ({least:.4g} to {most:.4g}) {'ok' if is_good else 'FAILED'}", flush=True)

    def near(self, name: str, value: float, exact: float, share: float) -> None:
        self.report(name, value, (1 - share) * exact, (1 + share) * exact)


def parser_for(description: str | None, names: Iterable[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="CHECK", help=f"any of {', '.join(names)}; by default all")
    parser.add_argument("--holmberg", default="holmberg", help="the program to check")
    parser.add_argument("--small", action="store_true", help="use few particles")
    return parser


def run_checks(parser: argparse.ArgumentParser, known: Mapping[str, Callable[[Checks], None]]) -> int:
    """Runs those that the command line names, and returns the exit status."""
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"there is no check called {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        checks = Checks(arguments, Path(folder))
        for name in arguments.names or known:
            print(name, flush=True)
            known[name](checks)
    return 0 if checks.passed else 1
