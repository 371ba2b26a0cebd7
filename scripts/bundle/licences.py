"""The licences of the interpreter's packages and of the libraries. Those of npm packages are in `licences.mjs`."""

import json
import re
import sys
from pathlib import Path

_LICENCE = re.compile(r"(licen[cs]e|copying|copyright|notice)(?!.*\.(rtf|docx)$)", re.IGNORECASE)


def collect(conda_packages: list[Path], libraries: Path) -> str:
    sections = []
    for package in conda_packages:
        about = json.loads((package / "info" / "index.json").read_text("utf-8"))
        name = f"{about['name']}-{about['version']}"
        if about["license"] == "blessing":
            sections.append(f"===== {name} =====\n\nSQLite is in the public domain.\n")
        else:
            sections.append(_section(name, package / "info" / "licenses"))
    sections += [_section(folder.stem, folder) for folder in sorted(libraries.rglob("*.dist-info"))]
    return "\n".join(sections)


def _section(name: str, folder: Path) -> str:
    files = [file for file in sorted(folder.rglob("*")) if file.is_file() and _LICENCE.match(file.name)]
    if not files:
        sys.exit(f"{name} comes with no licence file")
    texts = [file.read_text("utf-8", "replace").strip() for file in files]
    return "\n\n".join([f"===== {name} =====", *texts]) + "\n"
