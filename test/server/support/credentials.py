"""Made-up credentials, and the texts that hold them or only seem to. Only the standard library is needed."""

import base64
import random
import re
import string
from pathlib import Path

CASES = Path(__file__).parent.parent / "render"
ALPHANUMERIC = string.ascii_letters + string.digits
PASSWORDS = [
    "my_cat_Tom77",
    "Autumn.Rain31",
    "hunter42",
    "Tr0ub4dor!x3",
    "blue-otter-lamp-river",
    "S3cure#Pa55",
    "k9$Lm2^xQ7*w",
]


def drawn(alphabet, length, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def lines_of(path):
    lines = path.read_text("utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if line and not line.startswith("# ")]


def filled(form, seed=0):
    """Each made-up value that fits the form, with the text before and after it."""
    before, kind, after = re.split("‹(.)›", form)
    values = {
        "p": PASSWORDS,
        "t": [
            drawn(ALPHANUMERIC, 32, seed),
            drawn(ALPHANUMERIC, 20, seed + 1),
            drawn("0123456789abcdef", 40, seed),
            drawn(string.ascii_lowercase + string.digits, 26, seed),
            drawn(ALPHANUMERIC + "-_", 43, seed) + "A",
        ],
        "b": [base64.b64encode(random.Random(seed).randbytes(size)).decode() for size in (30, 32, 300)],
    }
    return [(before, value, after) for value in values[kind]]
