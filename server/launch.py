"""Starts the sidecar from the VSIX, on the bundled libraries alone. With arguments, it runs that command instead.

The interpreter may be another than the bundled one. A module compiled for that then fails to import, like one that
is missing, and the code does without it.
"""

import os
import sys

server = os.path.dirname(os.path.abspath(__file__))
libraries = os.path.join(os.path.dirname(server), "bundled", "libraries")
sys.path += [server, libraries, os.path.join(server, "fallback")]

if "free-threading" in sys.version:
    # Such a Python would load a module made for the stable ABI, and crash in it.
    sys.modules["psutil"] = None  # type: ignore[assignment]

if __name__ == "__main__":
    from session_outline.cli import main

    sys.exit(main(sys.argv[1:] or ["serve"]))
