"""Reading the value at a position, and judging whether it is a credential or code, a stand-in or a word."""

from typing import Literal, NamedTuple

from .cues import Span, compiled, run_end
from .names import Kind, is_credential_word
from .randomness import SAMPLE, is_random, word_share, words_of

Setting = Literal["literal", "configuration", "code", "prose"]
"""What else a value could be where it stands: nothing; the name of a type or of a secret; a variable; any word."""

_OPENING = r"(?:[bruNL@]|u8)?(\"\"\"|'''|\\{0,7}[\"'`]|[“‘«])"
_CLOSING = {"“": "”", "‘": "’", "«": "»"}
_BARE = r"[^\s\"'`\\，。、（）│]"
_BARE_VALUE = rf"(?:{_BARE}|\\(?![nrt\"'\\\s])|(?<=\w)['\"](?=\w)){{1,{SAMPLE}}}"
_NEXT_FIELD = r"[;&,](?:amp;)?[A-Za-z_][\w.-]{1,30}+[=:]|&[a-z]=|</|<br|\]\]>|\)?\]\(http"
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}

_REFERENCE = (
    r"\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_]+\d?|[a-z]+(?:[A-Z][a-z]+)+|\d)(?:$|[.:\[/]|->)"
    r"|\$env:|[#%]\{|\{\{|\{%|<[%?]|%\(\w+\)"
    r"|<[^<>]*>$|<[A-Za-z_-]+$|\{[\w.\[\]'\"()!]*\}$|\[[A-Za-z_ =-]*\]$|\([A-Za-z ]*\)?$"
    r"|%\w+%$|(?:%[sdrvq]\W?)+$|__\w+__$|@\w+@$"
    r"|[:@!&*][A-Za-z_]+$|ENC[(\[]|(?:arn|op|vault|env|file|ssm):"
)
_STAND_IN = (
    r"(?i)(?:your|insert|replace|enter|paste|put)(?:[_ -][a-z\d_ -]*|[a-z]*(?:key|token|password|secret))$"
    r"|(?:my|some|an?|the|example|dummy|fake|sample|test|mock)[_ -]?(?:api[_ -]?)?(?:key|token|password|secret|value)$"
    r"|.*(?:x{5}|\*{3}|\.{3}|…|•|[_ -]here$|placeholder|redacted|\[masked\]|\$\{|\{\{)"
    r"|change[_-]?(?:me|this)$|0x[0-9a-f]{1,8}$|x+$|(?:required|nullable|sometimes)\||[ -/:-@\[-`{-~]*$"
)
_MEASURE = r"[~^<>=v]{0,2}\d{1,4}(?:\.[\dx]{1,5}){2,3}(?:[:-][\w.]{1,12})?$|#[0-9a-fA-F]{6}(?:[0-9a-fA-F]{2})?$"
"""A version, a host or a colour."""
_WORDS = frozenset(
    """true false null none nil undefined yes no on off required optional empty unset missing hidden default string str
    text bytes bool boolean number int integer object any unknown varchar char password passwd pass pwd secret token
    todo tbd n/a include omit inherit read write always never auto disabled enabled invalid incorrect expired changed
    unchanged encrypted hashed bearer basic prompt value await async function lambda new not self this passed
    failed skipped opaque passwort kennwort wachtwoord senha contraseña hasło lösenord пароль パスワード
    비밀번호""".split()  # noqa: SIM905
)
_LOCATION = (
    r"(?:\.{0,2}|~)/[a-z._][\w.-]*(?:/[\w.-]*)+$|\.{1,2}/|~/|[A-Za-z]:\\|[a-z][a-z+]{1,11}://"
    r"|[\w./-]+\.(?:pem|key|crt|p12|pfx|jks|json|ya?ml|toml|txt|env|conf|ini|md|html|py|[jt]sx?|go|rs|rb|sh)(?::\d+)*$"
)
_TERM = (
    r"(?i)(?:(?:sha|md|aes|rsa|hs|rs|es|ed|base|utf|argon|pbkdf|oauth|scram|hmac|tls|x|u?int|python|pkcs|rfc|iso|v)"
    r"[-_#]?(?:sha-?)?\d[\d.]*(?:id|i|d|url)?|\d[\d.,]*(?:[a-z]{0,2}|bits?|bytes?|min))(?:[-_+][a-z]*\d{0,3})*$"
)
_TYPE = r"(?:[A-Z][a-z]+\d{0,3}){1,3}(?:String|Str|Type|Field|Text|Array|Buffer|Bytes|Ref|Value|Input|Data)$"
_NAME = r"[A-Za-z_$][\w$]*+"
_CHAIN = rf"[!&*@(\[]{{0,2}}{_NAME}(?:(?:[?!]?\.#?|->|::){_NAME})*"
_RECEIVERS = ("self.", "this.", "process.", "os.", "args.", "config.", "settings.", "req.", "var.", "local.", "data.")
_PASSPHRASE = r"[A-Za-z]{3,}([-. ])[A-Za-z]{3,}(?:\1[A-Za-z]{3,}){2,}$|[a-z]{18,}$"
_SMALL_WORDS = frozenset(
    """the a an of to for is are was be been if or and not in on with your you that this must should will can cannot has
    have no as by from at it used use when please""".split()  # noqa: SIM905
)


class Value(NamedTuple):
    text: str
    """As much of it as it is judged by."""
    start: int
    quote: str
    """What closes it, or nothing if it is bare."""
    rest: str
    """What follows it on its line, within reach."""

    def span(self, text: str) -> Span:
        end = self.start + len(self.text)
        if len(self.text) < SAMPLE - 8:
            return self.start, end
        return self.start, run_end(r"[^\n\"'`]" if self.quote else r"[^\s\"'`\\;&,<]", text, end)


def value_at(text: str, at: int) -> Value | None:
    if opening := compiled(_OPENING).match(text, at):
        at, quote = opening.end(), _CLOSING.get(opening[1], opening[1])
        line = text[at : at + SAMPLE].partition("\n")[0]
        end = line.find(quote)
        while end > 0 and line[end - 1] == "\\" and line[end - 2 : end] != "\\\\":
            end = line.find(quote, end + 1)
        if end >= 0:
            return Value(line[:end], at, quote, line[end + len(quote) :])
        if len(line) == SAMPLE and " " not in line:
            return Value(line, at, quote, "")
        if not line[:1].isalnum():
            return None  # The quote closed a string, as in `input("Password: ")`.
    if not (bare := compiled(_BARE_VALUE).match(text, at)):
        return None
    value = compiled(_NEXT_FIELD).split(bare[0], 1)[0].rstrip(",;.:")
    if value.startswith("**") or value.endswith("**"):
        at += len(value) - len(value.lstrip("*"))
        value = value.strip("*")
    while value[-1:] in _BRACKETS and value.count(value[-1]) > value.count(_BRACKETS[value[-1]]):
        value = value[:-1].rstrip(",;./")
    end = at + len(value)
    return Value(value, at, "", text[end : end + SAMPLE].partition("\n")[0]) if value else None


def is_secret(value: Value, kind: Kind, setting: Setting) -> bool:
    text = value.text
    if len(text) < (4 if kind == "password" else 8):
        return False
    if value.quote and _is_noise(text):
        return True
    if is_stand_in(text) or (not value.quote and setting != "literal" and compiled(_TYPE).match(text)):
        return False
    if (not value.quote or setting == "prose") and _is_expression(value, setting):
        return False
    if kind == "key":
        return len(text) >= 16 and is_random(text) and bool(compiled(r"[\w+/=.%:~-]+").fullmatch(text))
    if " " in text:
        return kind == "password" and _is_passphrase(text, setting)
    if kind == "token":
        return _is_token(value, setting)
    return _is_password(value, setting)


def is_stand_in(text: str) -> bool:
    """Whether it stands for a credential, or says where one is."""
    if text.lower() in _WORDS or any(compiled(pattern).match(text) for pattern in (_REFERENCE, _STAND_IN, _MEASURE)):
        return True
    return bool(compiled(_LOCATION).match(text)) and not ("://" not in text and _is_base64(text))


def _is_noise(text: str) -> bool:
    """Drawn from the whole keyboard, as salts are."""
    symbols = set(compiled(r"\W").findall(text))
    return len(text) >= 48 and len(symbols) >= 12 and "\\" not in symbols and word_share(text) < 0.25


def _is_base64(text: str) -> bool:
    return len(text) >= 20 and not text.islower() and "." not in text and is_random(text)


def _is_password(value: Value, setting: Setting) -> bool:
    text = value.text
    if not text.isascii() and text.isalpha() and text.istitle():
        return False  # A translated label.
    if _names_a_credential(text):
        is_variable = text.isupper() or len(words_of(text)) <= 2
        return not is_variable and (setting == "literal" or (bool(value.quote) and setting != "prose"))
    if compiled(r"[+.,].*[+.,(]$|[)\]}][,;.)]").match(text):
        return False  # Between two strings, as in `"password="+given+"&"`.
    if setting in ("literal", "configuration") or (value.quote and setting == "code"):
        return True
    if compiled(_TERM).match(text) and not text.isdigit():
        return False
    return _is_unlike_a_word(text) or (value.quote in ("'", '"', "”") and len(text) >= 6)


def _is_token(value: Value, setting: Setting) -> bool:
    text = value.text
    if text.isdigit():
        return len(text) >= 16
    if is_random(text):
        return setting != "prose" or len(text) >= 12
    if _names_a_credential(text) or compiled(_TERM).match(text):
        return False
    if setting == "literal":
        return True
    has_digits = bool(compiled(r"\d\d|\d[A-Za-z]").search(text)) and any(map(str.isalpha, text))
    return has_digits and (setting != "prose" or len(text) >= 16)


def _is_unlike_a_word(text: str) -> bool:
    if len(text) < 6:
        return False
    if compiled(r"[\d.,:/-]+%?$").match(text):
        return text.isdigit()
    return bool(compiled(r"\d|\w[!@#$%^&*+~]+\w").search(text) or compiled(_PASSPHRASE).match(text)) or is_random(text)


def _is_passphrase(text: str, setting: Setting) -> bool:
    """Unlike a label or a message."""
    words = words_of(text)
    if text != text.strip() or text[0] in ",;)+" or any(map(is_credential_word, words)):
        return False
    if not text.isascii() or _SMALL_WORDS.intersection(words[1:]) or not compiled(r"\w[\w !@#$%^&*.-]+$").match(text):
        return False
    if compiled(r"[A-Za-z]\d|\d!?$").search(text):
        return setting != "prose"
    return text[0].islower() and len(words) > 2


def _names_a_credential(text: str) -> bool:
    """As `db_password` and `password2` do, and `Password123` does not."""
    is_name = compiled(r"[A-Za-z_][A-Za-z_./-]*(?:\d[A-Za-z_.-]*)?:?$").match(text)
    return bool(is_name) and any(map(is_credential_word, words_of(text))) and not is_random(text)


def _is_expression(value: Value, setting: Setting) -> bool:
    text = value.text
    chain = compiled(_CHAIN).match(text)
    if not chain:
        return text[0] in "([{/" and not compiled(r".\w*+[!@#$%^&*]|.[\w+/=]{12,}$").match(text)
    after = (text + value.rest)[chain.end() :]
    if compiled(r"!?[(\[<{](?!/|br)(?:.*[)\]>}](?![\w!@#$%^&*+=-])|.*,$|\s*$)").match(after):
        # A generated password may have brackets too, but not after words and before other symbols.
        return not (is_random(chain[0]) or (not value.rest.strip() and compiled(r"[^\"']*[@#^~]").match(after)))
    if text[chain.end() :].strip("!?,;:)]}") or not compiled(r"\.|->|::").search(chain[0]):
        return False
    if text.startswith(_RECEIVERS) or any(map(is_credential_word, words_of(text))):
        return True
    return setting != "literal" and not compiled(r"\d\d|\d[A-Za-z]|[A-Z][a-z]+\d").search(text)
