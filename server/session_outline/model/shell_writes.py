"""Telling from a shell command's text that it writes files. A script that it runs may do so unseen."""

import re

from .lazy import lazy_pattern

_HEREDOC = lazy_pattern(r"""(?<!<)<<-?[ ]*["'\\]?(\w++)["']?([^\n]*+)\n.*?(?:^\t*\1$|\Z)""", re.MULTILINE | re.DOTALL)
_INERT = lazy_pattern(
    r"""'[^']*+'|"(?:[^"\\]|\\.)*"|\\.|(?<!\S)\#[^\n]*+|\[\[[^\]\n]{0,200}\]\]|\(\([^)\n]{0,200}\)\)""", re.DOTALL
)
"""Quotations, escapes, comments, tests and sums, in which `>` and `;` are no operators."""
_REDIRECT = lazy_pattern(r">[>|]?+[ \t]*+(?![&(]|/dev/|\$null\b)\S")
_WRITER = lazy_pattern(
    r"""(?:^|[;&|({`]|[ ]-exec[ ])[ \t]*+
    (?:(?:sudo|env|time|command|do|then|else|\w++=\S*+|xargs(?:[ ]+-\S++)*)[ ]+){0,9}(?:/[\w/]*/)?
    (?: (?:rm|mv|cp|ln|touch|truncate|patch|rsync|unzip)(?!\S)(?![^\n;&|]{0,200}--dry-run)
      | tee(?:[ ]+-\S++)*[ ]+(?!/dev/)[^\s;&|)]
      | (?:g?sed|perl)[ ](?:[^\n;&|]{0,500}?[ ])?(?:-[Enprsuz0lw]*i|--in-place)
      | find[ ][^\n;&|]{0,500}?-delete\b
      | git(?:[ ]+-[Cc][ ]+\S++)*[ ]+
        (?:mv|rm|apply|restore|clean|checkout[ ]+(?:\S++[ ]+)?--(?!\S)|reset[ ]+--hard)(?![\w-])
        (?![^\n;&|]{0,200}(?:--(?:check|stat|cached|staged|dry-run)|[ ]-n)\b)
    )""",
    re.MULTILINE | re.VERBOSE,
)


def writes_files(command: str) -> bool:
    code = _INERT.sub(_as_word, _HEREDOC.sub(r"\2", command))
    return bool(_REDIRECT.search(code) or _WRITER.search(code))


def _as_word(inert: re.Match[str]) -> str:
    return "/dev/" if inert[0].startswith("/dev/", 1) else "_"
