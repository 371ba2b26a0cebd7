"""Credentials are hidden, and hashes, ids and code are not. Every key here is made up."""

import pytest

from session_outline.render.masking import mask_parts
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


@pytest.mark.parametrize(
    "text",
    [
        "commit 3f6b80663098a4ccdab48b95804cae3b8aa01c2d and 550e8400-e29b-41d4-a716-446655440000",
        "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
        "token = request.headers.get('X-Token')",
        "password = form.password\nsecret = load_secret()\napi_key=api_key,",
        "def login(password: str, token: Optional[str] = None): ...",
        "interface A { password: string; token: string }",
        "max_tokens: 4096, input_tokens=123456789",
        "API_KEY=$API_KEY TOKEN=${TOKEN} PASSWORD=<your password> SECRET=your-secret-here",
        'api_key = os.environ["API_KEY"]',
        "if password == other: pass",
        "The token is invalid, and the password is required.",
        "class sk-fading-circle-animation-delay and task-notification-center-panel-v2",
        "https://example.com:8080/a@b and http://localhost:3000?to=a@b",
        "postgres://user:${PASSWORD}@db",
        "Bearer authentication and Basic understanding",
        "bypass: true",
        "write to a@example.com",
    ],
)
def test_stays(text):
    assert mask(text) == text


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
    "unit", ["sk-", "-eyJaaaaaaaa", "token=", 'password="', PRIVATE, "://a:", "a@", "a.", "Bearer ", "SG."]
)
def test_a_megabyte_of_near_misses_is_masked_in_one_pass(unit):
    # A quadratic pattern would take hours over this.
    assert mask(unit * (1_000_000 // len(unit)) + " the end", emails=True).endswith("the end")
