"""`session-outline serve`"""

from argparse import Namespace

from ..rpc.server import serve
from ..system.collector import collect_in_short_pauses


def run(_options: Namespace) -> None:
    collect_in_short_pauses()
    serve()
