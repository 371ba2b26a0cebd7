"""`session-outline serve`"""

from argparse import Namespace

from ..rpc.server import serve


def run(_options: Namespace) -> None:
    serve()
