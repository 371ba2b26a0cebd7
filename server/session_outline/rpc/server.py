"""The language server: lifecycle, settings, logging and dispatch. This is the only use of pygls."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

import attrs
import cattrs
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    default_converter,
)
from pygls.uris import to_fs_path

from ..model.errors import RefusalError, UnreadableError, describe
from ..model.records import encode
from ..model.version import VERSION
from ..render.plain import clean
from ..sessions.diagnosis import machine
from .handlers import HANDLERS
from .protocol import PREFIX, REQUESTS, Options
from .service import Service
from .settings import checked

log = logging.getLogger(__name__)
_LEVELS = {logging.ERROR: types.MessageType.Error, logging.WARNING: types.MessageType.Warning}
_WARM_UP_AFTER = 0.5
_PARENT_POLL = 2.0
_SWITCH_INTERVAL = 0.0002
"""While one thread computes, another waits this long after each system call. An append makes about thirty."""
_converter = cattrs.Converter(detailed_validation=False)


def serve() -> NoReturn:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.freeze()
    logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)  # It logs whole messages, which hold transcript text.
    server = _Server("session-outline", VERSION, protocol_cls=_Protocol, converter_factory=_message_converter)
    for name in REQUESTS:
        server.feature(PREFIX + name)(server.handler(name))
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(_settings_changed)
    server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(_folders_changed)
    server.start_io()
    os._exit(0)


def _message_converter() -> cattrs.Converter:
    """Our own messages are plain JSON values already. Walking through a long list of rows would hold up the loop."""
    converter: cattrs.Converter = default_converter()  # type: ignore[no-untyped-call]
    for message in (JsonRPCNotification, JsonRPCResponseMessage):
        converter.register_unstructure_hook(message, partial(attrs.asdict, recurse=False))
    return converter


class _Protocol(LanguageServerProtocol):
    def _send_data(self, data: Any) -> None:
        """As pygls does, with a faster encoder."""
        if self.writer is not None:
            body = encode(data, self._serialize_message)
            self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Leave our own parameters as they came. pygls would rename their keys, or fail without a reply."""
        if "jsonrpc" in data and "id" in data:
            method, params = data.get("method"), data.get("params")
            if isinstance(method, str) and method.startswith(PREFIX):
                return JsonRPCRequestMessage(data["id"], method, data["jsonrpc"], params or {})
            if method == types.INITIALIZE and isinstance(params, dict):
                # We use none of the client's capabilities, and their parser is slow to build.
                folders = [
                    types.WorkspaceFolder(item["uri"], item["name"]) for item in params.get("workspaceFolders") or ()
                ]
                if not folders and (root := params.get("rootUri")):
                    folders = [types.WorkspaceFolder(root, "")]
                slim = types.InitializeParams(
                    capabilities=types.ClientCapabilities(),
                    initialization_options=params.get("initializationOptions"),
                    workspace_folders=folders,
                )
                return types.InitializeRequest(id=data["id"], params=slim)
        return super().structure_message(data)


class _Server(LanguageServer):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.service = Service(lambda name, params: self.protocol.notify(PREFIX + name, params))
        self.options = Options()
        self.first_settings: object = {}
        self._complaints: list[str] = []

    def handler(self, name: str) -> Callable[[dict[str, Any]], Awaitable[object]]:
        async def handle(params: dict[str, Any]) -> object:
            try:
                given: object = _converter.structure(params, REQUESTS[name][0])
            except Exception:
                raise JsonRpcInvalidParams(f"the parameters of {name} are malformed") from None
            try:
                return await HANDLERS[name](self.service, given)
            except (UnreadableError, RefusalError) as error:
                raise JsonRpcException(clean(str(error)), types.LSPErrorCodes.RequestFailed.value) from None
            except Exception as error:
                log.error("Internal error in %s: %s", name, describe(error))
                raise JsonRpcException(
                    "internal error; the log has more", types.ErrorCodes.InternalError.value
                ) from None

        return handle

    def configure(self, settings: object = None) -> None:
        if settings is not None:
            self.options, complaints = checked(settings)
            for complaint in complaints:
                if complaint not in self._complaints:
                    message = f"Session Outline: {complaint}"
                    self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))
            self._complaints = complaints
        names = {to_fs_path(folder.uri): folder.name for folder in self.workspace.folders.values()}
        self.service.configure({path: name for path, name in names.items() if path}, self.options)

    def report_server_error(self, error: Exception, source: object) -> None:
        """A request's failure is in its reply. pygls would also pop it up."""
        del error, source

    def shutdown(self) -> NoReturn:
        """Leave at once. Nothing needs saving, and pygls would wait for work that may be stuck on a dead mount."""
        os._exit(0)


def _initialize(ls: _Server, params: types.InitializeParams) -> None:
    ls.first_settings = params.initialization_options or {}


def _initialized(ls: _Server, _params: object) -> None:
    """Only now does the client listen to our notifications."""
    loop = asyncio.get_running_loop()
    ours = logging.getLogger("session_outline")
    ours.setLevel(logging.INFO)
    ours.addHandler(_ToClient(ls, loop))
    log.info("%s, at %s", machine(), sys.executable)
    ls.configure(ls.first_settings)
    loop.call_later(_WARM_UP_AFTER, loop.run_in_executor, None, _warm_up)
    _watch_parent(loop, os.getppid())


def _settings_changed(ls: _Server, params: types.DidChangeConfigurationParams) -> None:
    ls.configure(params.settings or {})


def _folders_changed(ls: _Server, _params: types.DidChangeWorkspaceFoldersParams) -> None:
    ls.configure()


def _watch_parent(loop: asyncio.AbstractEventLoop, parent: int) -> None:
    """The end of input usually tells that the editor has gone, but not if another process holds the pipe."""
    if os.getppid() != parent:
        os._exit(0)
    loop.call_later(_PARENT_POLL, _watch_parent, loop, parent)


def _warm_up() -> None:
    """Load the renderer and the usual lexers now, and not when the first row is opened."""
    from ..render.text import TextRenderer

    for language in ("python", "bash", "typescript", "javascript", "json", "diff"):
        TextRenderer().markdown(f"*password: {language}* a.b\n```{language}\nx\n```")


class _ToClient(logging.Handler):
    def __init__(self, server: LanguageServer, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__()
        self._server, self._loop = server, loop

    def emit(self, record: logging.LogRecord) -> None:
        params = types.LogMessageParams(_LEVELS.get(record.levelno, types.MessageType.Info), clean(record.getMessage()))
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._server.window_log_message, params)  # The writer has no lock.
