"""Masking: that floods of near misses cost in proportion to their size."""

import time

from measure import row, show, table
from session_outline.render.masking import mask_parts

BEGIN, END = (f"-----{word} PRIVATE KEY-----" for word in ("BEGIN", "END"))
FLOODS = [
    *("sk-", "sk-word-", "ghp_", "SG.", "-eyJaaaaaaaa", "eyJa1b2c3d4e5f6g7h8i9-", "a1", "A1b2C3d4E5f6G7h8I9j0 "),
    *("token=", "token", 'password="', "password=“", "password=a(", "password ", "password is a ", "key:\n", "pw"),
    *("<password>", "password|", "| a | password |\n", "a,password\n", "(password) values (", "login ", 'login("a",'),
    *(BEGIN, END, f"{END}\nabc\n", "Private-Lines: 1\n", "kind: Secret\ndata:\n", "cookie: a=", '"kty""d":"'),
    *("://a:", "a@", "a.", ":", "Bearer ", "mysql -a ", "curl -u ", "echo -n ", "htpasswd -b ", "identified by "),
    *("a*", "\\_", "&amp;", "[a](", "[", "a` ", "[a]: ", "a_*", " ", "\n", "密码"),
]
SLOWEST_SHOWN = 5
MOST_GROWTH = 8
"""For four times the text. Time that grows with the square would give 16."""


def seconds(unit, size):
    text = unit * (size // len(unit))
    start = time.process_time()
    mask_parts([text], emails=True)
    return max(time.process_time() - start, 0.002)


def growth_of(unit, size):
    small, large = (min(seconds(unit, length) for _ in range(2)) for length in (size, size * 4))
    return large / small, large


def masking(bench):
    size = bench.scaled(50_000)
    table(f"Masking {len(FLOODS)} floods of {size * 4:,} characters, in CPU time", "Flood", "Time", "From a quarter")
    results = {unit: growth_of(unit, size) for unit in FLOODS}
    for unit in sorted(results, key=lambda unit: results[unit][1], reverse=True)[:SLOWEST_SHOWN]:
        growth, large = results[unit]
        row("`" + repr(unit).replace("|", "\\|") + "`", show(large), f"{growth:.1f}×")
    too_fast = [repr(unit).replace("|", "\\|") for unit, (growth, _) in results.items() if growth > MOST_GROWTH]
    row(f"Growing more than {MOST_GROWTH} times", "", ", ".join(too_fast) or "none")
