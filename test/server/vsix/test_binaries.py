"""That each platform's programs and libraries would load there, as far as can be told without running them."""

import posixpath
import re

import pytest

from binaries import read_binary
from vsix import PLATFORMS, interpreter_of, open_vsix

PART_OF_THE_SYSTEM = {
    "linux": r"(lib(c|m|dl|rt|util|pthread|gcc_s|stdc\+\+)|ld-linux-[\w-]+)\.so\.\d",
    "darwin": r"/usr/lib/lib(System\.B|c\+\+\.1|iconv\.2)\.dylib|/System/Library/Frameworks/.*",
    "win32": r"(api-ms-win-[\w-]+|advapi32|bcrypt|bcryptprimitives|iphlpapi|kernel32|ntdll|ole32|oleaut32|pdh"
    r"|powrprof|propsys|psapi|rpcrt4|shell32|version|ws2_32)\.dll",
}
OLDEST = {"linux": (2, 28), "darwin": (11, 0), "win32": ()}


@pytest.fixture(scope="module", params=PLATFORMS)
def target(request):
    return request.param


@pytest.fixture(scope="module")
def system(target):
    return target.partition("-")[0]


@pytest.fixture(scope="module")
def binaries(target):
    """By path, the code for this target, or None where a file has only other code."""
    with open_vsix(target) as vsix:
        files = {name.removeprefix("extension/"): read_binary(vsix.read(name)) for name in vsix.namelist()}
    return {
        name: next((binary for binary in found if binary.target == target), None)
        for name, found in files.items()
        if found
    }


def places_of(library, name, binary, system):
    """Where the system's loader looks for a library that the file `name` needs."""
    folder = posixpath.dirname(name)
    if system == "win32":
        package = "/".join(name.split("/")[:3])  # A wheel that brings libraries adds their folder when it is imported.
        return [f"{folder}/{library}", f"bundled/python/{library}", f"{package}.libs/{library}"]
    own_folder = re.compile(r"^(\$ORIGIN|@loader_path)")
    folders = [own_folder.sub(folder, path) for path in binary.search_path]
    if system == "darwin" and not library.startswith("@rpath/"):
        return [posixpath.normpath(own_folder.sub(folder, library))]
    return [posixpath.normpath(f"{folder}/{library.removeprefix('@rpath/')}") for folder in folders]


def test_all_code_is_for_the_platform(binaries, target):
    assert interpreter_of(target) in binaries
    assert [name for name, binary in binaries.items() if binary is None] == []


def test_every_linked_library_is_bundled_or_part_of_the_system(binaries, system):
    present = {name.lower() for name in binaries}
    missing = [
        (name, library)
        for name, binary in binaries.items()
        for library in binary.libraries
        if not re.fullmatch(PART_OF_THE_SYSTEM[system], library)
        and not any(place.lower() in present for place in places_of(library, name, binary, system))
    ]
    assert missing == []


def test_nothing_needs_a_newer_system_than_the_docs_say(binaries, system):
    assert [name for name, binary in binaries.items() if binary.oldest_system[:2] > OLDEST[system]] == []


def test_no_signature_is_broken_and_apple_silicon_has_one_on_every_file(binaries, target):
    allowed = ["intact"] if target == "darwin-arm64" else ["intact", "none"]
    assert [name for name, binary in binaries.items() if binary.signature not in allowed] == []


def test_the_check_of_signatures_notices_one_changed_byte():
    with open_vsix("darwin-arm64") as vsix:
        data = bytearray(vsix.read(f"extension/{interpreter_of('darwin-arm64')}"))
    data[len(data) // 2] ^= 1
    assert [binary.signature for binary in read_binary(bytes(data))] == ["broken"]
