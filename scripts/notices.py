#!/usr/bin/env python3
"""Print the licence notices of all that is built into the program: crates, OpenH264 and the fonts.

    scripts/notices.py [TARGET] > THIRD-PARTY.txt

It covers the Rust target that is named, or else the system that it runs on. A text that several crates share is printed once.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
# What these crates carry is not their own, and has notices of its own.
CARRIED = {"openh264-sys2": "upstream/LICENSE", "epaint_default_fonts": "fonts/*.txt"}


def output(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def linked_packages() -> list[dict[str, Any]]:
    host = sys.argv[1] if len(sys.argv) > 1 else output("rustc", "--print", "host-tuple").strip()
    metadata = json.loads(output("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={host}"))
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    found: set[str] = set()
    waiting = [metadata["resolve"]["root"]]
    while waiting:
        for used in nodes[waiting.pop()]["deps"]:
            if used["pkg"] not in found and any(kind["kind"] is None for kind in used["dep_kinds"]):
                found.add(used["pkg"])
                waiting.append(used["pkg"])
    return [package for package in metadata["packages"] if package["id"] in found]


def notices_of(package: dict[str, Any]) -> list[Path]:
    folder = Path(package["manifest_path"]).parent
    named = [path for path in folder.iterdir() if NOTICE.match(path.name)]
    files = [file for path in named for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file()]
    if pattern := CARRIED.get(package["name"]):
        files += list(folder.glob(pattern)) or sys.exit(f"{folder} no longer has {pattern}; find its notices")
    return sorted(files)


def main() -> None:
    lines = ["Holmberg is built with the following, each under its own licence.", ""]
    holders: dict[str, list[str]] = defaultdict(list)
    for package in linked_packages():
        name = f"{package['name']} {package['version']}"
        credits = [package["license"], ", ".join(package["authors"]), package["repository"]]
        lines.append(f"{name}: {'; '.join(filter(None, credits))}")
        for path in notices_of(package):
            holders[path.read_text(encoding="utf-8", errors="replace").strip()].append(f"{name} ({path.name})")
    for text, names in holders.items():
        lines += ["", "=" * 100, *names, "-" * 100, text]
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
