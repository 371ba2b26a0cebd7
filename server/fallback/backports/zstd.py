"""The reading half of `backports.zstd`, for a VSIX that is run by a Python older than 3.14.

That library needs a build for each version of Python. This calls libzstd instead: the bundled interpreter's, or else
the system's. With neither, importing it raises `ImportError`.
"""

import ctypes
import io
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

_BUNDLED = Path(__file__).parents[3] / "bundled" / "python"
_CHUNK = 1 << 17


class ZstdError(Exception):
    pass


class _Buffer(ctypes.Structure):
    """Both `ZSTD_inBuffer` and `ZSTD_outBuffer`."""

    _fields_ = (("data", ctypes.c_char_p), ("size", ctypes.c_size_t), ("position", ctypes.c_size_t))


def _load() -> ctypes.CDLL:
    if sys.platform == "win32":
        places = [str(_BUNDLED / "zstd.dll")]
    elif sys.platform == "darwin":
        places = [str(_BUNDLED / "lib" / "libzstd.1.dylib")]
    else:
        places = [str(_BUNDLED / "lib" / "libzstd.so.1"), "libzstd.so.1"]
    for place in places:
        with suppress(OSError):
            return ctypes.CDLL(place)
    raise ImportError("there is no libzstd")


_zstd = _load()
_zstd.ZSTD_createDStream.restype = ctypes.c_void_p
_zstd.ZSTD_freeDStream.argtypes = (ctypes.c_void_p,)
_zstd.ZSTD_decompressStream.argtypes = (ctypes.c_void_p, ctypes.POINTER(_Buffer), ctypes.POINTER(_Buffer))
_zstd.ZSTD_decompressStream.restype = ctypes.c_size_t
_zstd.ZSTD_isError.argtypes = (ctypes.c_size_t,)


class _Unpacker(io.RawIOBase):
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._stream = _zstd.ZSTD_createDStream()
        self._input = _Buffer()
        self._at_end_of_frame = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        room = (ctypes.c_char * len(buffer)).from_buffer(buffer)
        output = _Buffer(ctypes.addressof(room), len(buffer), 0)
        while not output.position:
            if self._input.position == self._input.size:
                data = self._file.read(_CHUNK)
                self._input = _Buffer(data, len(data), 0)
            if not self._input.size and self._at_end_of_frame:
                return 0
            result = _zstd.ZSTD_decompressStream(self._stream, output, self._input)
            if _zstd.ZSTD_isError(result):
                raise ZstdError("the data is damaged")
            self._at_end_of_frame = result == 0
            if not self._input.size and not output.position:
                raise EOFError("the data ends within a frame")
        return int(output.position)

    def close(self) -> None:
        _zstd.ZSTD_freeDStream(self._stream)
        self._stream = None
        super().close()


class ZstdFile(io.BufferedReader):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(_Unpacker(file))
