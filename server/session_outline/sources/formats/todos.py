"""To-do lists, which a call may replace or update by id."""

from ...model.records import Record, mappings, string
from ...model.work import Todo
from .calls import todo


class TodoList:
    """A session's list. It is given the arguments of each call to the to-do tool, in order."""

    def __init__(self) -> None:
        self._items: dict[str, Todo] = {}

    def update(self, arguments: Record) -> list[Todo]:
        """Returns the list as it stands afterwards. An update may leave out what it does not change."""
        if arguments.get("merge") is not True:
            self._items = {}
        for item in mappings(arguments.get("todos")):
            text, status = string(item.get("content")), item.get("status")
            key = str(item.get("id") or text)
            old = self._items.get(key, Todo("", "pending"))
            if status == "cancelled":
                self._items.pop(key, None)
            elif text := text or old.text:
                self._items[key] = todo(text, status) if status else Todo(text, old.state)
        return list(self._items.values())
