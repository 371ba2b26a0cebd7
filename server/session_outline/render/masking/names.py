"""What a name says about the value that it is given."""

from functools import lru_cache
from typing import Literal

from .cues import FOREIGN_NAMES, compiled
from .randomness import words_of

Kind = Literal["password", "token", "key"]
"""A password may be short and plain. A token is generated. A key is as often no secret, so it must look random."""

_PASSWORD = (
    r".*pass(?:word|wd|phrase|code|wort)|.*secret|psk|senha|kennwort|contrase|mnemonic|masterauth|passe"
    r"|(?:db|root|admin|user|ssh|smtp|mail|ftp|bind|store|key|require|new|my|pg)?(?:pass|pwd?)"
)
_TOKEN = r".*token|credentials?|creds|passwords|authorization|(?:api|app|access|secret|private|auth|license|master)key"
_KEY = r"keys?|.*apikeys|tokens|secrets|auth|salt"
_AT_THE_END: dict[str, Kind] = {"pat": "key", "pin": "password"}


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_SECRET_KEYS = _set(
    """api app access private account auth encryption encrypt signing master license licence subscription client shared
    preshared admin service deploy hmac jwt aes crypto consumer application webhook session write"""
)
_QUALIFIERS = _set(
    """value val string str text plain plaintext raw base b hex data key prod production live dev development staging
    stage test qa uat local old new current default confirm confirmation again backup primary secondary admin root v"""
)
_ABOUT = _set(
    """file files filename path dir directory folder name names id ids arn ref url uri endpoint host server port type
    types kind length len size count min max limit limits usage used budget ttl timeout expiry expires expiration expire
    lifetime age at time date policy pattern regex re rule rules format field fields label placeholder prompt hint title
    message msg error errors description help input env var variable header param prefix suffix hash hashed hasher
    hashers digest algorithm alg method mode scheme provider manager store class required enabled reset stdin command
    cmd strength version index user username email source location authentication encryption encoder validators
    fingerprint code rounds iterations helper address scope scopes audience issuer domain region chars characters"""
)
_NO_SECRET = _set(
    """max min num has is no show hide use ask allow enable existing public pub publishable foreign sort partition cache
    idempotency next page continuation pagination cancellation eos bos pad unk sep cls mask hashed forgot
    object row routing dedup site pull"""
)
_PASSES = _set("first second third last final single multi render forward backward by proxy fastcgi uwsgi grpc tests")


@lru_cache(maxsize=4096)
def kind_of(name: str) -> Kind | None:
    """None if its value is no credential, as with `tokenizer`, `max_tokens` and `password_file`."""
    if name.lower().endswith(FOREIGN_NAMES):
        return "password"
    words = words_of(name)
    if len(words) > 1 and words[-1] in _AT_THE_END and name.isupper():
        return _AT_THE_END[words[-1]]
    if words[-2:] in (["seed", "phrase"], ["recovery", "phrase"], ["pass", "phrase"]):
        return "password"
    for index in reversed(range(len(words))):
        before = words[index - 1] if index else ""
        if kind := _kind_of_word(words[index], before):
            after = words[index + 1 :]
            is_verb = words[index] == "pass" and before in _PASSES
            if is_verb or before in _NO_SECRET or _ABOUT.intersection(after[:1] + after[-1:]):
                return None
            if _QUALIFIERS.issuperset(after):
                return kind
            return "token" if kind == "password" or (kind == "token" and name.isupper()) else "key"
    return None


def is_credential_word(word: str) -> bool:
    return word in ("password", "passwd", "pass", "pwd", "pw", "passphrase", "secret", "secrets", "token", "key")


def _kind_of_word(word: str, before: str) -> Kind | None:
    if compiled(_PASSWORD).fullmatch(word) or (before, word) == ("secret", "key"):
        return "password"
    if compiled(_TOKEN).fullmatch(word) or (word == "key" and before in _SECRET_KEYS):
        return "token"
    return "key" if compiled(_KEY).fullmatch(word) else None
