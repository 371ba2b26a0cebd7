"""The commands and their flags."""

import re
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import datetime

from ..model.version import VERSION
from ..sources import AGENTS

_UNITS = {"m": 60, "h": 3600, "d": 86400, "w": 604800, "": 86400}


def parse(argv: list[str] | None) -> Namespace:
    parser = ArgumentParser(prog="session-outline", description="The prompts and answers of coding agents' sessions.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, *groups: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose.capitalize() + ".")
        add = sub.add_argument
        add("--cwd", default=".", metavar="DIR", help="the workspace, which need not exist here")
        add("--json", action="store_true", help="print JSON")
        add("--agent", action="append", choices=AGENTS, help="only this agent's sessions; may be repeated")
        add("--previous-path", action="append", default=[], metavar="DIR", help="where the project used to live")
        add("--location", action="append", default=[], type=_location, metavar="AGENT=DIR", help="another store")
        if "session" in groups:
            add("session", nargs="?", metavar="SESSION", help="an id, a unique prefix or a file (default: current)")
            add("--turn", type=int, metavar="N", help="only this turn, counting from 1")
        if "text" in groups:
            add("--reveal", action="store_true", help="do not mask credentials")
        if "many" in groups:
            add("--all", action="store_true", help="all projects, not only the workspace")
            add("--since", type=_since, default=0.0, metavar="WHEN", help="such as 90m, 12h, 7d, 2w or 2027-01-31")
        return sub

    command("list", "list sessions, newest first", "many", "text")
    add = command("show", "show a session's prompts and answers", "session", "text").add_argument
    add("--follow", "-f", action="store_true", help="keep printing turns as they come")
    add = command("search", "find turns in any session", "many", "text").add_argument
    add("query", nargs="*", metavar="QUERY", help='words that must all be in the turn; "quotes" make a phrase')
    add("--tools", action="store_true", help="also search the input and output of tools")
    add("--file", metavar="PATH", help="the turns that changed this file, each with its diff")
    add = command("export", "write a session as Markdown or HTML", "session", "text").add_argument
    add("--format", choices=("md", "html"), help="default: by the file's name, else md")
    add("--output", "-o", metavar="FILE", help="default: standard output")
    add("--force", action="store_true", help="replace the file if it exists")
    add("--steps", action="store_true", help="include tool calls and earlier text")
    add("--thinking", action="store_true", help="include thinking")
    command("doctor", "report what was found and skipped, with no transcript text", "many")
    command("serve", "run the sidecar on standard input and output").add_argument("--stdio", action="store_true")
    return parser.parse_args(argv)


def _since(text: str) -> float:
    if match := re.fullmatch(r"(\d{1,6}(?:\.\d+)?)([mhdw]?)", text):
        return time.time() - float(match[1]) * _UNITS[match[2]]
    try:
        return datetime.fromisoformat(text).timestamp()
    except ValueError:
        raise ArgumentTypeError("give an age such as 12h or 7d, or a date such as 2027-01-31") from None


def _location(text: str) -> tuple[str, str]:
    agent, _, folder = text.partition("=")
    if agent not in AGENTS or not folder:
        raise ArgumentTypeError(f"give AGENT=DIR, where AGENT is one of {', '.join(AGENTS)}")
    return agent, folder
