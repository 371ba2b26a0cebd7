"""Masking: that floods of near misses cost in proportion to their size. Run this file to see it."""

import sys
import time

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
MOST_GROWTH = 8
"""For four times the text. Time that grows with the square would give 16."""


def seconds(unit, size):
    text = unit * (size // len(unit))
    start = time.process_time()
    mask_parts([text], emails=True)
    return max(time.process_time() - start, 0.002)


def floods(size):
    """Prints a table, and returns the floods that grow too fast."""
    print(f"\n| Flood | Seconds for {size * 4:,} characters | Growth from a quarter of that |\n|---|--:|--:|")
    too_fast = []
    for unit in FLOODS:
        small, large = (min(seconds(unit, length) for _ in range(2)) for length in (size, size * 4))
        label = repr(unit).replace("|", "\\|")
        print(f"| `{label}` | {large:.3f} | {large / small:.1f} |")
        if large / small > MOST_GROWTH:
            too_fast.append(unit)
    return too_fast


if __name__ == "__main__":
    too_fast = floods(int(sys.argv[1]) if sys.argv[1:] else 50_000)
    sys.exit(f"Not linear: {too_fast}" if too_fast else 0)
