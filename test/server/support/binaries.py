"""What a program or library says of itself, read on any system."""

import hashlib
import io
import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pefile
from elftools.elf.elffile import ELFFile
from macholib import mach_o
from macholib.MachO import MachO

_PROCESSORS = {"EM_X86_64": "x64", "EM_AARCH64": "arm64", 0x8664: "x64", 0xAA64: "arm64"}
_MAC_PROCESSORS = {0x1000007: "x64", 0x100000C: "arm64"}
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_CODE_DIRECTORY = 0xFADE0C02
_HASHES = {1: "sha1", 2: "sha256"}


@dataclass
class Binary:
    target: str
    libraries: list[str]
    search_path: list[str]
    oldest_system: tuple[int, ...] = ()
    """The version of glibc or macOS that it needs."""
    signature: str = "none"


def read_binary(data):
    """One for each processor that the file has code for. None for any other file."""
    if data.startswith(b"\x7fELF"):
        return [_elf(data)]
    if data.startswith(b"MZ"):
        return [_portable_executable(data)]
    if data.startswith(_MACH_O):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "file").write_bytes(data)
            headers = MachO(str(Path(folder, "file")), allow_unknown_load_commands=True).headers
        return [_mach_o(header, data[header.offset : header.offset + header.size]) for header in headers]
    return []


def _elf(data):
    file = ELFFile(io.BytesIO(data))
    tags = list(file.get_section_by_name(".dynamic").iter_tags())
    paths = [getattr(tag, "rpath", None) or getattr(tag, "runpath", "") for tag in tags]
    needs = file.get_section_by_name(".gnu.version_r")
    versions = [item.name for _, items in needs.iter_versions() for item in items] if needs else []
    glibc = [tuple(map(int, name[6:].split("."))) for name in versions if name.startswith("GLIBC_2")]
    return Binary(
        f"linux-{_PROCESSORS[file['e_machine']]}",
        [tag.needed for tag in tags if tag.entry.d_tag == "DT_NEEDED"],
        [folder for path in paths if path for folder in path.split(":")],
        max(glibc, default=()),
    )


def _portable_executable(data):
    file = pefile.PE(data=data, fast_load=True)
    file.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]])
    libraries = [entry.dll.decode().lower() for entry in getattr(file, "DIRECTORY_ENTRY_IMPORT", [])]
    return Binary(f"win32-{_PROCESSORS[file.FILE_HEADER.Machine]}", libraries, [])


def _mach_o(header, data):
    libraries = [name for _, _, name in header.walkRelocatables()]
    binary = Binary(f"darwin-{_MAC_PROCESSORS[header.header.cputype]}", libraries, [])
    for load, command, rest in header.commands:
        if load.cmd == mach_o.LC_RPATH:
            binary.search_path.append(rest.rstrip(b"\0").decode())
        elif load.cmd == mach_o.LC_BUILD_VERSION:
            binary.oldest_system = _version(command.minos)
        elif load.cmd == mach_o.LC_VERSION_MIN_MACOSX:
            binary.oldest_system = _version(command.version)
        elif load.cmd == mach_o.LC_CODE_SIGNATURE:
            binary.signature = "intact" if _is_signature_intact(data, command.dataoff) else "broken"
    return binary


def _version(number):
    return number >> 16, number >> 8 & 0xFF


def _is_signature_intact(data, signature_at):
    """Each of a signature's code directories holds a hash of every page that comes before the signature."""
    (count,) = struct.unpack_from(">I", data, signature_at + 8)
    verdicts = []
    for index in range(count):
        (offset,) = struct.unpack_from(">I", data, signature_at + 16 + 8 * index)
        at = signature_at + offset
        if struct.unpack_from(">I", data, at) != (_CODE_DIRECTORY,):
            continue
        hashes_at, limit, size, kind, page_bits = struct.unpack_from(">16xI12xIBBxB", data, at)
        code, page = data[:limit], 1 << page_bits
        pages = [code[start : start + page] for start in range(0, limit, page)]
        hashes = b"".join(hashlib.new(_HASHES[kind], page).digest()[:size] for page in pages)
        verdicts.append(limit == signature_at and data.startswith(hashes, at + hashes_at))
    return bool(verdicts) and all(verdicts)
