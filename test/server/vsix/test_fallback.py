"""What stands in for compiled libraries gives the results that they give."""

import io
import random
import runpy
import sys

import pytest

from rollout import zstd
from session_outline.model import records
from vsix import HERE, install

NOISE = random.Random(0).randbytes(400_000)
SKIPPABLE_FRAME = b"\x50\x2a\x4d\x18\x02\0\0\0ab"
ARCHIVES = {
    "nothing": zstd.compress(b""),
    "small": zstd.compress(b"abc"),
    "far larger than its archive": zstd.compress(b"abc" * 2_000_000),
    "larger than one read": zstd.compress(NOISE),
    "several frames": zstd.compress(b"a") + SKIPPABLE_FRAME + zstd.compress(NOISE) + zstd.compress(b""),
    "an empty file": b"",
    "cut short": zstd.compress(NOISE)[:-9],
    "a second frame cut short": zstd.compress(b"a") + zstd.compress(b"b")[:5],
    "no archive": b"plain text",
    "rubbish at the end": zstd.compress(b"a") + b"plain text",
}


def unpack(library, archive):
    try:
        with library["ZstdFile"](io.BytesIO(archive)) as file:
            return b"".join(iter(lambda: file.read(70_000), b""))
    except (library["ZstdError"], EOFError):
        return "damaged"


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    extension = install(HERE, tmp_path_factory.mktemp("vsix"))
    return runpy.run_path(str(extension / "server" / "fallback" / "backports" / "zstd.py"))


@pytest.mark.parametrize("name", ARCHIVES)
def test_zstd(ours, name):
    assert unpack(ours, ARCHIVES[name]) == unpack(vars(zstd), ARCHIVES[name])


@pytest.mark.parametrize(
    "value",
    [
        rb'"\ud83d\ude00 \ud83d \u0000"',
        b'"\xff\x01"',
        b"[0.1, -0, -0.0, 1E5, 1e999, 18446744073709551615, NaN]",
        b'{"a": 1, "a": 2}',
        b"[1,]",
    ],
)
def test_json(value, monkeypatch):
    monkeypatch.setitem(sys.modules, "orjson", None)
    without = runpy.run_path(records.__file__, run_name=records.__name__)
    line = b'{"value": %b}' % value
    assert repr(without["decode"](line)) == repr(records.decode(line))
