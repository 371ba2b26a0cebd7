"""Which folder each conversation belongs to. Each era of Cursor kept that elsewhere, and upgrades leave all behind."""

import os
import re

from ...model.errors import UnreadableError
from ...model.jobs import Job
from ...model.lazy import lazy_pattern
from ...model.records import Record, decode, mapping, mappings, string, strings
from ...system.folders import lies_inside, read_note, scan
from ...system.workspace import Workspace
from . import database
from .database import Rows

_PANE = lazy_pattern(rb"workbench\.panel\.aichat\.view\.([\w-]+)")


def folder_in(link: Record) -> str:
    """From a `workspaceIdentifier`."""
    uri = link.get("uri")
    return string(mapping(uri).get("fsPath")) or path_of(string(mapping(uri).get("external")) or string(uri))


def path_of(uri: str) -> str:
    from urllib.parse import unquote, urlsplit  # Slow to import, and most users have no Cursor.

    try:
        parts = urlsplit(uri)
    except ValueError:
        return ""
    path = unquote(parts.path)
    if parts.scheme == "file" and parts.netloc:
        return "\\\\" + unquote(parts.netloc) + path.replace("/", "\\")
    return path[1:] if re.match(r"/[A-Za-z]:", path) else path


def global_links(rows: Rows) -> tuple[dict[str, list[tuple[str, str]]], set[str]]:
    """By conversation, its folders or its workspaces' ids; and the conversations that are subagents."""
    links: dict[str, list[tuple[str, str]]] = {}
    children = set()
    for id, workspace_id, is_child in rows.headers():
        links.setdefault(string(id), []).append(("", string(workspace_id)))
        if is_child:
            children.add(string(id))
    for item in mappings((decode(rows.value("ItemTable", "composer.composerHeaders")) or {}).get("allComposers")):
        link = mapping(item.get("workspaceIdentifier"))
        links.setdefault(string(item.get("composerId")), []).append((folder_in(link), string(link.get("id"))))
    return links, children


class Workspaces:
    """The `workspaceStorage` folder."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.folders: dict[str, str] = {}
        """By workspace id."""
        self._versions: dict[str, tuple[int, ...]] = {}
        self._listed: dict[str, list[str]] = {}
        """By workspace id, the conversations that its own database lists."""

    def refresh(self, workspace: Workspace, all_projects: bool, troubles: list[str]) -> Job[dict[str, list[str]]]:
        """By conversation, the folders whose own databases list it."""
        folders: dict[str, str] = {}
        links: dict[str, list[str]] = {}
        for item in scan(self._folder, troubles):
            folder = folders[item.name] = self.folders.get(item.name) or self._read_folder(item.name)
            if folder and (all_projects or workspace.place(folder)):
                try:
                    self._read_list(item.name)
                except UnreadableError as error:
                    troubles.append(str(error))
                for id in self._listed.get(item.name, ()):
                    links.setdefault(id, []).append(folder)
            yield
        self.folders = folders
        return links

    def _read_list(self, name: str) -> None:
        path = os.path.join(self._folder, name, "state.vscdb")
        version = database.version(path)
        if version != self._versions.get(name, ()):
            readable = version and lies_inside(path, self._folder)
            self._listed[name] = database.read(path, _listed) if readable else []
            self._versions[name] = version

    def _read_folder(self, name: str) -> str:
        note = read_note(os.path.join(self._folder, name, "workspace.json"), 1 << 16)
        # A workspace of several folders counts as the folder that holds its file.
        return path_of(string(note.get("folder")) or string(note.get("workspace")).rpartition("/")[0])


def _listed(rows: Rows) -> list[str]:
    data = decode(rows.value("ItemTable", "composer.composerData")) or {}
    panes = rows.values("ItemTable", "workbench.panel.composerChatViewPane")
    return [
        *(string(item.get("composerId")) for item in mappings(data.get("allComposers"))),
        *strings(data.get("selectedComposerIds")),
        *(id.decode() for _, value in panes for id in _PANE.findall(value)),
    ]
