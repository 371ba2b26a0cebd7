"""The commands and their flags."""

import os
from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, HelpFormatter, Namespace
from collections.abc import Iterator
from functools import partial

from ..model.errors import RefusalError
from ..model.matcher import Matcher
from ..model.version import VERSION
from ..model.when import start_of_period
from ..sources import AGENTS


def parse(argv: list[str] | None) -> Namespace:
    """It exits with status 2 for a flag that the command lacks, or that cannot apply beside the others."""
    # Each flag is checked with a formatter, and one that has to measure the terminal is slow to import.
    unmeasured = partial(HelpFormatter, width=80)
    description = "The prompts and answers of coding agents' sessions."
    parser = ArgumentParser(prog="session-outline", description=description, formatter_class=unmeasured)
    parser.add_argument("--version", action="version", version=f"%(prog)s {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (purpose, flag_groups) in _COMMANDS.items():
        command = commands.add_parser(
            name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.", formatter_class=unmeasured
        )
        for add_flags in flag_groups:
            add_flags(command)
        command.formatter_class = HelpFormatter
    parser.formatter_class = HelpFormatter
    options, unknown = parser.parse_known_args(argv)
    command = commands.choices[options.command]
    if unknown:
        command.error(f"{options.command} does not take {' '.join(unknown)}")
    for conflict in _conflicts(options):
        command.error(conflict)
    return options


def names_a_file(session: str | None) -> bool:
    """As opposed to an id, or the start of one."""
    if session is None:
        return False
    return os.path.basename(session) != session or "." in session or os.path.isfile(session)


def _store_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--cwd", default=".", metavar="DIR", help="the workspace, which need not exist here")
    add("--json", action="store_true", help="print JSON")
    add("--agent", action="append", choices=AGENTS, help="only this agent's sessions; may be repeated")
    add("--previous-path", action="append", default=[], metavar="DIR", help="where the project used to live")
    add("--location", action="append", default=[], type=_location, metavar="AGENT=DIR", help="another store")


def _session_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("session", nargs="?", metavar="SESSION", help="an id, a unique prefix or a file (default: current)")
    add("--turn", action=_Once, type=int, metavar="N", help="only this turn, counting from 1")


def _reveal_flag(command: ArgumentParser) -> None:
    command.add_argument("--reveal", action="store_true", help="do not mask credentials")


def _all_flag(command: ArgumentParser) -> None:
    command.add_argument("--all", action="store_true", help="all projects, not only the workspace")


def _since_flag(command: ArgumentParser) -> None:
    examples = "such as today, yesterday, 90m, 12h, 7d, 2w or 2027-01-31"
    command.add_argument("--since", type=_since, default=0.0, metavar="WHEN", help=examples)


def _show_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--steps", action="store_true", help="also each turn's tool calls, changed files and to-do list")
    add("--follow", "-f", action="store_true", help="keep printing turns as they come")


def _search_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("query", nargs="*", metavar="QUERY", help='words that must all be in the turn; "quotes" make a phrase')
    add("--tools", action="store_true", help="also search the input and output of tools")
    add("--file", action=_Once, type=_path, metavar="PATH", help="the turns that changed this file, each with its diff")


def _export_flags(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--format", action=_Once, choices=("md", "html", "brief"), help="default: by the file's name, else md")
    add("--output", "-o", action=_Once, type=_output, metavar="FILE", help="a file, or FOLDER/ (default: print it)")
    add("--force", action="store_true", help="replace the file if it exists")
    add("--steps", action="store_true", help="include tool calls and earlier text")
    add("--thinking", action="store_true", help="include thinking")
    add("--images", action="store_true", help="include pasted images, which cannot be masked")
    add("--since", type=_since, metavar="WHEN", help="a brief of all sessions since today, yesterday, 12h or a date")
    add("--all", action="store_true", help="with --since: all projects, not only the workspace")


def _blame_flags(command: ArgumentParser) -> None:
    command.add_argument("file", type=_path, metavar="FILE", help="from the workspace's folder, unless it is absolute")


def _serve_flags(command: ArgumentParser) -> None:
    command.add_argument("--stdio", action="store_true", help="the only transport; language clients pass it")


_COMMANDS = {
    "list": ("list sessions, newest first", [_store_flags, _all_flag, _since_flag, _reveal_flag]),
    "show": ("show a session's prompts and answers", [_store_flags, _session_flags, _reveal_flag, _show_flags]),
    "search": ("find turns in any session", [_store_flags, _all_flag, _since_flag, _reveal_flag, _search_flags]),
    "diff": ("print what a session or a turn changed, as a patch", [_store_flags, _session_flags, _reveal_flag]),
    "blame": ("name the turn that wrote each line of a file", [_store_flags, _reveal_flag, _blame_flags]),
    "export": (
        "write a session as Markdown or HTML, or a brief of it",
        [_store_flags, _session_flags, _reveal_flag, _export_flags],
    ),
    "usage": ("add up tokens and cost by day, model and session", [_store_flags, _all_flag, _since_flag, _reveal_flag]),
    "doctor": ("report what was found and skipped, with no transcript text", [_store_flags, _all_flag]),
    "serve": ("run the sidecar on standard input and output", [_serve_flags]),
}


def _conflicts(options: Namespace) -> Iterator[str]:
    if "location" in options:
        yield from _location_conflicts(options)
    if "session" in options and names_a_file(options.session) and options.previous_path:
        yield "--previous-path helps to find a session, and cannot apply to a file that is named"
    match options.command:
        case "show" if options.follow and options.turn is not None:
            yield "--turn cannot apply to --follow, which prints every turn"
        case "export":
            yield from _export_conflicts(options)
        case "search" if options.file and options.tools:
            yield "--tools cannot apply to --file, which looks at the changes to a file"
        case "search" if not options.file and not Matcher(" ".join(options.query)):
            yield "give words to search for, or --file PATH"


def _export_conflicts(options: Namespace) -> Iterator[str]:
    if options.force and not options.output:
        yield "--force replaces a file, and cannot apply without -o FILE"
    if options.format == "brief":
        for flag in ("steps", "thinking", "images"):
            if getattr(options, flag):
                yield f"--{flag} cannot apply to a brief, which has no room for them; use --format md or html"
    elif options.since is not None:
        yield "--since applies only to --format brief"
    if options.since is not None and options.turn is not None:
        yield "--turn cannot apply to --since, which chooses the turns by their time"
    if options.all and (options.since is None or options.session):
        yield "--all applies only to --format brief --since WHEN, with no SESSION"


def _location_conflicts(options: Namespace) -> Iterator[str]:
    folders: dict[str, str] = {}
    for agent, folder in options.location:
        if options.agent and agent not in options.agent:
            yield f"--location cannot apply to {agent}, which --agent leaves out"
        if folders.setdefault(agent, folder) != folder:
            yield f"--location takes one folder for {agent}"


class _Once(Action):
    """For a flag whose second value would look like an addition, but would replace the first."""

    def __call__(self, _parser: ArgumentParser, options: Namespace, value: object, _flag: str | None = None) -> None:
        if getattr(options, self.dest) not in (None, value):
            raise ArgumentError(self, "give it only once")
        setattr(options, self.dest, value)


def _path(text: str) -> str:
    if not text:
        raise ArgumentTypeError("give a path")
    return text


def _output(text: str) -> str | None:
    """None for standard output."""
    return None if text == "-" else _path(text)


def _since(text: str) -> float:
    try:
        return start_of_period(text)
    except RefusalError as error:
        raise ArgumentTypeError(str(error)) from None


def _location(text: str) -> tuple[str, str]:
    agent, _, folder = text.partition("=")
    if agent not in AGENTS or not folder:
        raise ArgumentTypeError(f"give AGENT=DIR, where AGENT is one of {', '.join(AGENTS)}")
    return agent, folder
