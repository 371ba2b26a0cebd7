"""Where the project and its reference material lie."""

from pathlib import Path

ROOT = Path(__file__).parents[3]
SHARED = ROOT.parent / "shared"
