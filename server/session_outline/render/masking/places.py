"""Places that hold a credential without naming it: in addresses, headers, commands, statements and files."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .cues import FIELDS, OPTION, Scan, Span, compiled, matches
from .names import Kind
from .randomness import is_random
from .values import Setting, Value, is_secret, value_at


class Place(NamedTuple):
    starts: tuple[str, ...]
    """Lower-case words, at one of which the pattern is tried. Without any, it is searched for."""
    pattern: str
    """Its group is the value. If it has none, the value follows it."""
    kind: Kind = "password"
    setting: Setting = "literal"


_ARGUMENTS = r"(?:[^\n|;&]|\\\n){0,300}?"
_ECHOED = r"(?:echo|printf)(?: -n)? [\"']?"
_HOST_PASSWORD = r"([^\s/\"'<>`]{1,256})@"


def _option(commands: str, option: str, setting: Setting = "literal") -> Place:
    """The value of an option, unless it is a pair of ports: an image for `docker run` may have a command's name."""
    return Place(
        tuple(commands.split()),
        rf"(?<![\w-])[\w.-]{{1,24}}+(?= ){_ARGUMENTS} {option}(?![\d.]{{2,15}}:\d)",
        setting=setting,
    )


PLACES = {
    "://": (
        Place(("://",), rf"://[^\s/:]{{0,128}}+:(?!\d{{1,5}}[?#]){_HOST_PASSWORD}"),
        Place(("://",), r"://[\w.-]{0,128}+:(?!\d{1,5}[/?#])([^\s@\"'<>`]{1,64}+)@[\w-]", setting="prose"),
        Place(("://",), r"://([\w-]{16,256}+)(?::[\w-]{0,16})?@", "key"),
        Place(("hooks.slack.com/",), r"[\w.]++/(?:services|workflows|triggers)/([\w/-]{24,256}+)", "token"),
        Place(("/api/webhooks/",), r"/api/webhooks/(\d{8,24}+/[\w-]{16,256}+)", "token"),
        Place(("/webhookb2/",), r"/webhookb2/([\w@/-]{60,256}+)", "token"),
        Place(("sig=", "signature=", "code=", "sid="), r"(?<=[?&;-])\w++=([\w%+/=.~-]{16,999}+)", "key"),
    ),
    "@": (
        Place((), r":(?<=\w:)([^\s:\"'`]{1,128})@(?:tcp|unix)\("),
        Place((":thin:", "sqlplus "), rf"(?::thin:|sqlplus )\w{{1,40}}+/{_HOST_PASSWORD}"),
    ),
    FIELDS: (Place((), r":(?:\d{4,5}|\*):[A-Za-z_*][\w*-]{0,63}+:[A-Za-z_*][\w*.@-]{0,63}+:(\S{4,256}+)(?=\n|$)"),),
    OPTION: (
        _option("mysql mariadb 7z", r"-p(?=\S)"),
        Place(("sshpass ",), r"sshpass(?: -v)? -p ?"),
        _option("mongo cqlsh clickhouse cypher-shell", r"-p "),
        _option("login twine useradd", r"-p "),
        _option("add-generic-password add-internet-password", r"-w "),
        _option("redis-cli valkey-cli", r"-a "),
        _option("sqlcmd bcp zip unzip mosquitto_ ipmitool", r"-P ?"),
        _option("ldap", r"-w "),
        _option("ssh-keygen", r"-[NP] "),
        _option("openssl", r"-(?:k |pass(?:in|out)? pass:)"),
        _option("curl http", r"(?:-[A-Za-z]{0,4}[uU] ?|--(?:proxy-)?user[ =]|-a |--auth[ =])[\"']?[\w.@+/-]{0,64}+:"),
        _option("smbclient rpcclient", r"-U ?[\"']?[\w.\\/-]{1,64}+%"),
        _option("lftp", r"-u [\w.@-]{1,64}+,"),
        _option("curl", r"-b [\"']?\w{1,40}+=", "prose"),
        Place(("curl",), rf"curl{_ARGUMENTS} (?:-u|--user) [\"']?([\w-]{{16,256}}+):", "key"),
        Place(("htpasswd ",), r"htpasswd(?: -\w{1,6}){0,3} -\w{0,4}b\w{0,4}(?: [^\s|;&>]{1,99}+){1,4} (?=[^\s|;&>])"),
        Place(("-securestring ",), r"(?i)-SecureString (?:-String )?(?=[\"'])"),
        Place(
            ("echo ", "printf "),
            rf"{_ECHOED}([^\s\"']{{4,256}}+)[\"']? ?\|[^\n|]{{0,200}}?(?:sudo -S|-stdin|--with-token)",
        ),
    ),
    "_user ": (Place(("add_user ",), r"add_user [\w.@-]{1,64}+ ", setting="prose"),),
    "net user": (Place(("net user ",), r"net user [\w.@-]{1,64}+ ", setting="prose"),),
    "pass": (
        Place(("echo ",), rf"{_ECHOED}[\w.-]{{1,64}}+:([^\s\"']{{4,256}}+)[\"']? ?\| ?(?:sudo )?chpasswd"),
        Place(
            ("use ", "try ", "with "),
            r"\w++ [`\"']?([^\s`\"']{6,64}+)[`\"']? (?:as|for) (?:\w{1,16}+ ){0,3}password",
            setting="prose",
        ),
    ),
    "auth": (Place(("auth ",), r"(?<![\w-])AUTH (?:[a-z]{1,20}+ )?(?=\S{1,256}+(?:\n|$))", setting="prose"),),
    "login": (
        Place(("login ",), r"login (?!-)(?=\S{16})", "key"),
        Place(("login",), r"(?i)login(?::\*{0,2}| is| with| as) `?[\w.@+-]{1,64}+`?(?: / |[:/])", setting="prose"),
    ),
    "identified": (Place(("identified ",), r"(?i)identified (?:with \w{1,40}+ )?by (?=['\"]|\S{1,99};)"),),
    "bearer": (Place(("bearer ",), r"(?i)bearer ([\w.~+/=%|-]{12,}+)", "token", "code"),),
}
"""By the cue without which they are not looked for."""


_COOKIES = r"(?i)cookie\\?[\"']?(?:: ?| ?= ?| (?=[\"']))\\?[\"']?([^\n\"']{1,4096}+)"


def cookies(scan: Scan) -> Iterator[Span]:
    done = 0
    for at in scan.positions(("cookie",)):
        if at >= done and (header := compiled(_COOKIES).match(scan.text, at)):
            done = header.end()
            for cookie in compiled(r"=([^\s;\\]++)").finditer(scan.text, *header.span(1)):
                if len(cookie[1]) >= 16 and is_random(cookie[1]):
                    yield cookie.span(1)


def placed_values(scan: Scan) -> Iterator[Span]:
    text = scan.text
    for place, match in _places_in(scan):
        value = Value(match[1], match.start(1), "", "") if match.lastindex else value_at(text, match.end())
        if value and is_secret(value, place.kind, place.setting):
            yield match.span(1) if match.lastindex else value.span(text)


def _places_in(scan: Scan) -> Iterator[tuple[Place, re.Match[str]]]:
    for cue in scan.cues:
        for place in PLACES.get(cue, ()):
            if not place.starts:
                yield from ((place, match) for match in matches(place.pattern, scan.text))
            for word in place.starts:
                for at in scan.positions((word,)) if word in scan.lower else ():
                    if match := compiled(place.pattern).match(scan.text, at):
                        yield place, match
