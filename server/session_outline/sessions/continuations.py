"""Which stored sessions are one conversation, because each went on under the id of the next."""

from collections.abc import Container, Iterable

from ..sources.interface import Entry


def chains(entries: Iterable[Entry], known: Container[str]) -> dict[str, list[Entry]]:
    """By a conversation's newest id, the entries that came before it, oldest first.

    An entry that names an id which is not `known` stands alone, as do entries that name each other in a circle.
    """
    before = {entry.continued_in: entry for entry in entries if entry.continued_in and entry.continued_in in known}
    found = {}
    for newest in before.keys() - {entry.id for entry in before.values()}:
        chain = [before[newest]]
        while chain[-1].id in before:
            chain.append(before[chain[-1].id])
        found[newest] = chain[::-1]
    return found
