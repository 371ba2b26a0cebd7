"""Credentials are hidden, and hashes, ids and code are not. Every key here is made up."""

import json
from contextlib import suppress

import pytest

from credentials import CASES, filled, lines_of
from project import SHARED
from session_outline.render.masking import mask_parts
from session_outline.render.plain import one_line
from session_outline.render.text import TextRenderer


def mask(text, emails=False):
    return mask_parts([text], emails)[0]


RANDOM = "q7Rt2LmX9vKd4ZpB8nWc3HsY6fJg1TbE5uAo0iDk"
BLOCK = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7"
PRIVATE = "-----BEGIN " + "RSA PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        *(
            ("key ", prefix + RANDOM, ".")
            for prefix in ("sk-ant-api03-", "sk-proj-", "sk-", "ghp_", "github_pat_", "glpat-")
        ),
        *(("(", prefix + RANDOM, ")") for prefix in ("xoxb-1-", "AIza", "sk_live_", "npm_", "hf_", "xai-", "gsk_")),
        ("id ", "AKIA" + "Q7RT2LMX9VKD4ZPB", ""),
        ("line\\n", "sk-" + RANDOM, ""),
        ("", f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{RANDOM}", " is the JWT"),
        (PRIVATE + "\n", f"{BLOCK}\nabc=", "\n-----END RSA PRIVATE KEY-----"),
        (PRIVATE + "\n   2→", BLOCK, "\n```"),
        ("postgres://app:", "p@ss#word", "@db.example.com/shop"),
        ("redis://:", "hunter", "@localhost"),
        ("Authorization: Bearer ", RANDOM, "'"),
        ("Authorization: Basic ", "dXNlcjpwYXNzd29yZA==", ""),
        ("curl -u admin:", "hunter2", " https://example.com"),
        ("export DB_PASSWORD=", "hunter", "\n"),
        ("AWS_SECRET_ACCESS_KEY=", "wJalr/" + RANDOM, ""),
        ("POSTGRES_PASSWORD: ", "postgres", "\n"),
        ("  password: ", "correcthorse", "\n"),
        ('{"client_secret": "', "a b c d", '"}'),
        ('{\\"apiKey\\":\\"', "abcd1234efgh", '\\"}'),
        ("const authToken = '", "0123456789abcdef", "';"),
        ('api_key: str = "', "550e8400-e29b-41d4-a716-446655440000", '"'),
        ("https://example.com/?access_token=", "abcd1234efgh", "&page=2"),
        ("mysql --password ", "hunter2", " shop"),
        ("My password is ", "hunter2", ", sorry"),
        ("**API key:** `", "abcd1234efgh", "`"),
        ("TOKEN=", RANDOM * 40, " next"),
        ("SECRET_KEY = '", "django-insecure-(x1$[", "'"),
    ],
)
def test_is_masked(before, secret, after):
    assert mask(before + secret + after) == before + "[masked]" + after


@pytest.mark.parametrize("form", lines_of(CASES / "secrets.txt"))
def test_the_value_is_masked_and_nothing_else(form):
    for before, value, after in filled(form):
        assert mask(before + value + after) == before + "[masked]" + after


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("DB_PASSWORD=", "ab3XY(q7Rt2LmX9", ""),
        ("DB_PASSWORD=", "q7Rt2;LmX9vKd4", ""),
        ("DB_PASSWORD=", "$ecret4Ever", ""),
        ("DB_PASSWORD=", "(q7Rt2LmX9", ""),
        ("DB_PASSWORD=", "it's4Me2", ""),
        ("DB_PASSWORD=", "48151623", ""),
        ("DB_PASSWORD=", "Password123", ""),
        ("DB_PASSWORD=", "blåbærsyltetøy", ""),
        ('password = "', 'say\\"Hi42', '"'),
        ("passphrase: ", "blue otter lamp river", "\n"),
        ("Authorization: Bearer ", "17|" + RANDOM, ""),
        ("postgres://app:", "q7Rt/2LmX9", "@db/shop"),
        ("smtp://ana@example.com:", "q7Rt2LmX9", "@mail.example.com"),
        ("https://hooks.slack.com/workflows/", "T0/A0/" + RANDOM, ""),
        ("The key you need for the billing service is ", RANDOM[:24], ""),
        ("My new password, ", "Autumn.Rain31", ", does not work"),
        ("Sign in with ana / ", "S3cure#Pa55", ""),
        ("DATADOG=", "0f9e8d7c6b5a49382716a5b4c3d2e1f0", ""),
        ("Try this: ", RANDOM, ""),
        ("define('NONCE_SALT', '", "k]9 z!Q|w~7^B{x-3}J+f@8#V;q<2>Z?m&5*X(c)4%T_j=6,G.p/1:W", "');"),
    ],
)
def test_awkward_values_and_wordings(before, secret, after):
    assert mask(before + secret + after) == before + "[masked]" + after


@pytest.mark.parametrize("margin", ["", "+", "> ", "    12\t"])
def test_a_private_key_without_its_opening_line(margin):
    text = "".join(f"{margin}{line}\n" for line in (BLOCK, BLOCK, "abc=", "-----END RSA PRIVATE KEY-----"))
    assert mask("tail key\n" + text).replace(margin, "") == "tail key\n" + "[masked]\n" * 3 + text[-30:]


def test_a_certificate_stays():
    text = f"-----BEGIN CERTIFICATE-----\n{BLOCK}\n{BLOCK}\n-----END CERTIFICATE-----"
    assert mask(text) == text


def test_every_row_of_a_long_table():
    assert mask("user,password\n" + "ana,hunter42\n" * 20_000).count("[masked]") == 20_000


@pytest.mark.parametrize("text", lines_of(CASES / "look_alikes.txt"))
def test_stays(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "wording",
    [
        "Logged in as shop / `{}`.",
        "Logged in as `shop` / `{}`.",
        "I logged in to the admin page as **shop** / **{}**",
        "logging in as shop:{} works",
        "Signed in with {}.",
        "Signed in with shop / {}",
        "signed in as JohnDoe42 with `{}`",
        "Authenticated as a@example.com / {}, then left",
        "We authenticate using '{}'",
    ],
)
def test_a_password_that_someone_signed_in_with(wording):
    assert mask(wording.format("Tr0ub4dor-horse9")) == wording.format("[masked]")


@pytest.mark.parametrize(
    "text",
    [
        "Logged in as JohnDoe42.",
        "Logged in to github.com as Octocat99 (keyring)",
        "Logged in as shop / admin",
        "Signed in with Google",
        "Authenticated with OAuth2 and ed25519",
        "authenticated as acme/deploy2024",
        "The value is assigned in with Offset16",
    ],
)
def test_who_signed_in_and_how_stays(text):
    assert mask(text) == text


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


@pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared")
def test_nothing_in_the_public_transcripts_is_masked():
    texts = set()
    for path in (SHARED / "public").rglob("*.jsonl"):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):
                texts.update(strings_in(json.loads(line)))
    assert len(texts) > 10_000
    assert [text for text in texts if mask(text) != text] == []


def test_exports_also_mask_addresses():
    assert mask("a.b+c@example.co.uk, git@example.com:a/b, x@2x.png, vite@7.1.0", emails=True).count("[masked]") == 1


def test_masking_comes_before_cutting_colouring_and_the_removal_of_escapes_cannot_undo_it():
    key = "ghp_" + RANDOM
    assert TextRenderer().line(f"Use {key}", 20) == "Use [masked]"
    assert RANDOM[:8] not in TextRenderer(query=RANDOM[8:20]).snippet("x " * 100 + key, 40)
    assert "hunter" not in TextRenderer().markdown('```python\npassword = "hunter2"\n```')
    assert (
        TextRenderer().text(key[:10] + "\x1b[0m" + key[10:])
        == TextRenderer().masked_keeping_controls(key[:10] + "\x00" + key[10:])
        == "[masked]"
    )


def test_a_secret_across_two_parts():
    assert mask_parts(["password=hun", "ter2 ok"]) == ["password=[masked]", "[masked] ok"]


@pytest.mark.parametrize(
    "start",
    [
        " " * 5000 + "password=hunter42 ",
        f"TOKEN={RANDOM * 600} password=hunter42 ",
        "word " * 22 + "ghp_" + RANDOM + " ",
        f"{BLOCK}\n" * 50 + "-----END RSA PRIVATE KEY-----\n",
        "data:\n  a: hunter42\n" + "# note\n" * 100 + "kind: Secret\n",
    ],
    ids=["space", "long secret", "key at the end", "end of a private key", "kind below"],
)
def test_the_line_of_a_long_text_is_the_start_of_all_of_it_masked(start):
    text = start + "and so on " * 5000
    assert TextRenderer().line(text) == one_line(mask(text), 120)


@pytest.mark.parametrize(
    "unit", ["sk-", "-eyJaaaaaaaa", "token=", 'password="', PRIVATE, "://a:", "a@", "a.", "Bearer ", "SG."]
)
def test_a_flood_of_near_misses_is_masked_in_one_pass(unit):
    # A quadratic pattern would take minutes over this.
    assert mask(unit * (200_000 // len(unit)) + " the end", emails=True).endswith("the end")
