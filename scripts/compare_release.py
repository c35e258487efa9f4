#!/usr/bin/env python3
"""Check that two builds of Holmberg give the same bits and the same pixels on one adapter.

    scripts/compare_release.py OLD NEW [--scale N] [--only TEXT] [--keep DIR] [--adapter NAME]

It prints a line for each case, and exits with 1 if any differs or cannot be run.
The tree's forces may change within their error, so its runs need only end nearly alike.
NEW may add JSON keys and CSV columns. It needs nothing but Python 3.11.
"""

import argparse
import csv
import hashlib
import json
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from release_cases import SCENES, Case, cases


class Failure(Exception):
    """Why a case does not pass."""


@dataclass(frozen=True)
class Png:
    header: bytes
    filtered_rows: bytes

    @staticmethod
    def read(path: Path) -> "Png":
        data, chunks, at = path.read_bytes(), {b"IHDR": b"", b"IDAT": b""}, 8
        while at < len(data):
            length, kind = struct.unpack_from(">I4s", data, at)
            if kind in chunks:
                chunks[kind] += data[at + 8 : at + 8 + length]
            at += length + 12
        return Png(chunks[b"IHDR"], zlib.decompress(chunks[b"IDAT"]))

    def pixels(self) -> Iterator[bytes]:
        """The pixels of an RGB image, with each row's filter undone."""
        width, height, bits = struct.unpack_from(">IIB", self.header)
        step = 3 * bits // 8
        length = 1 + step * width
        above = bytearray(step * (width + 1))
        for start in range(0, height * length, length):
            method = self.filtered_rows[start]
            row = bytearray(step) + self.filtered_rows[start + 1 : start + length]
            for at in range(step, len(row)):
                row[at] = (row[at] + predict(method, row[at - step], above[at], above[at - step])) % 256
            yield from (bytes(row[at : at + step]) for at in range(step, len(row), step))
            above = row


def predict(method: int, left: int, up: int, corner: int) -> int:
    if method == 4:
        return min(left, up, corner, key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2)[method]


def compare_png(old: Path, new: Path) -> str | None:
    before, after = Png.read(old), Png.read(new)
    if before.header != after.header:
        return "the size or the kind of pixel differs"
    if before == after:
        return None
    changed = sum(one != other for one, other in zip(before.pixels(), after.pixels(), strict=True))
    return f"{changed} pixels differ" if changed else None


def compare_csv(old: Path, new: Path) -> str | None:
    before, after = (list(csv.DictReader(path.read_text().splitlines())) for path in (old, new))
    if not before or len(before) != len(after):
        return f"{len(before)} rows became {len(after)}"
    for number, (one, other) in enumerate(zip(before, after, strict=True), 1):
        for column, value in one.items():
            if other.get(column) != value:
                return f"{column} in row {number} was {value}, and is {other.get(column)}"
    return None


def compare_ends(old: Path, new: Path) -> None:
    """Holds every number to 1% of the largest in its column."""
    before, after = (list(csv.DictReader((side / "end.csv").read_text().splitlines())) for side in (old, new))
    if not before or len(before) != len(after):
        raise Failure(f"end.csv: {len(before)} rows became {len(after)}")
    for column in ["x", "y", "z", "vx", "vy", "vz", "ax", "ay", "az"]:
        pairs = [(float(one[column]), float(other[column])) for one, other in zip(before, after, strict=True)]
        limit = 0.01 * max(abs(one) for one, _ in pairs)
        if not all(abs(one - other) <= limit for one, other in pairs):
            raise Failure(f"end.csv: {column} has changed by more than {limit:.2g}")


def compare_json(old: Path, new: Path) -> str | None:
    # Numbers stay text, since 0.0 == -0.0.
    before, after = (json.loads(path.read_text(), parse_float=str) for path in (old, new))
    changed = (
        f"{key} was {value}, and is {after.get(key)}" for key, value in before.items() if after.get(key) != value
    )
    return next(changed, None)


def compare_bytes(old: Path, new: Path) -> str | None:
    return None if old.read_bytes() == new.read_bytes() else "the bytes differ"


# HDF5 files are judged by what the next command makes of them.
COMPARISONS: dict[str, Callable[[Path, Path], str | None]] = {
    ".png": compare_png,
    ".csv": compare_csv,
    ".json": compare_json,
    ".npy": compare_bytes,
    ".exr": compare_bytes,
}


def compare_folders(old: Path, new: Path) -> int:
    """Returns how many outputs were compared."""
    before, after = ({path.name for path in side.iterdir() if path.suffix in COMPARISONS} for side in (old, new))
    if not before or before != after:
        raise Failure(f"the outputs were {sorted(before)}, and are {sorted(after)}")
    for name in sorted(before):
        if difference := COMPARISONS[Path(name).suffix](old / name, new / name):
            raise Failure(f"{name}: {difference}")
    return len(before)


def run(folder: Path, programs: list[Path], commands: list[list[str]]) -> None:
    """Gives each command to its program, in a fresh folder."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in SCENES.items():
        (folder / name).write_text(text)
    for number, (program, command) in enumerate(zip(programs, commands, strict=True)):
        done = subprocess.run([program, *command], check=False, cwd=folder, capture_output=True, text=True)
        if done.returncode != 0:
            raise Failure(f"{program} {shlex.join(command)} exited with {done.returncode}:\n{done.stderr.strip()}")
        if "--json" in command:
            (folder / f"printed-{number}.json").write_text(done.stdout)


def check(case: Case, old: Path, new: Path, extra: list[str], root: Path) -> int:
    commands = [shlex.split(command) + extra for command in case.commands]
    folder = root / case.name.replace(" ", "-")
    # Kept outputs count only if the same program made them from the same input.
    recipe = repr((hashlib.sha256(old.read_bytes()).hexdigest(), commands, SCENES))
    stamp = folder / "old" / "recipe.txt"
    if not stamp.exists() or stamp.read_text() != recipe:
        run(folder / "old", [old] * len(commands), commands)
        stamp.write_text(recipe)
    programs = [{"old": old, "new": new}[side] for side in case.sides or ["new"] * len(commands)]
    run(folder / "new", programs, commands)
    if case.uses_tree:
        compare_ends(folder / "old", folder / "new")
        return 1
    return compare_folders(folder / "old", folder / "new")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("old", type=Path, help="the released program")
    parser.add_argument("new", type=Path, help="the program to hold to it")
    parser.add_argument("--scale", type=int, default=1, metavar="N", help="a factor on the body counts")
    parser.add_argument("--only", action="append", metavar="TEXT", help="only cases with this in their name")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the outputs here, and use OLD's again")
    parser.add_argument("--adapter", metavar="NAME", help="the GPU, by any part of its name")
    args = parser.parse_args()
    for program in (args.old, args.new):
        if not program.is_file():
            parser.error(f"there is no program {program}")
    if args.scale < 1:
        parser.error("--scale must be 1 or more")
    chosen = [case for case in cases(args.scale) if any(text in case.name for text in args.only or [""])]
    if not chosen:
        parser.error("--only matches no case")

    extra = ["--adapter", args.adapter] if args.adapter else []
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for case in chosen:
            began = time.perf_counter()
            try:
                outputs = check(case, args.old.resolve(), args.new.resolve(), extra, args.keep or Path(scratch))
                print(f"same     {case.name} (outputs: {outputs}, {time.perf_counter() - began:.1f} s)", flush=True)
            except Failure as failure:
                failures += 1
                print(f"FAILED   {case.name}: {failure}", flush=True)
    print(f"{len(chosen) - failures} of {len(chosen)} cases are the same")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
