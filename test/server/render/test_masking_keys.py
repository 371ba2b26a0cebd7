"""Keys with a known form are masked with no name beside them, also where markup hides the form. All are made up."""

import html
import io
import itertools
import re
import string

import pytest
from markdown_it import MarkdownIt
from rich.console import Console
from rich.markdown import Markdown

from credentials import ALPHANUMERIC, drawn
from session_outline.render.text import TextRenderer

ALPHABETS = {
    "a": ALPHANUMERIC,
    "b": ALPHANUMERIC + "+/",
    "d": string.digits,
    "h": "0123456789abcdef",
    "u": ALPHANUMERIC + "_-",
    "U": string.ascii_uppercase + "234567",
}
# As their issuers give them out. `{a20}` stands for 20 characters of an alphabet.
KEYS = """
    ops_eyJ{b250} A3-{U6}-{U11}-{U5}-{U5}-{U5} p8e-{a32} AGE-SECRET-KEY-1{U58} pat{a14}.{h64} LTAI{a20}
    sk-ant-api03-{u93}AA sk-{a48} sk-svcacct-{u156} AKCp{a69} cmVmd{a59} ATATT3{u186} sc_{a9}.{a4}.acc_{a12}.{b60}
    AKIA{U16} A3T{U17} ABSK{b120} {a3}7Q~{a33} 4b1d{a38} CLOJARS_{a60} v1.0-{h24}-{h146} dapi{h32}-2
    dnkey-{u26}-{u52} dop_v1_{h64} M{a23}.{a6}.{u27} dp.pt.{a43} sl.{u135} duffel_live_{u43} dt0c01.{a24}.{a64}
    EZAK{a54} EAAM{a110} {d15}|{a27} FLWSECK_TEST-{h32}-X fo1_{u43} fm2_{b110} fio-u-{u64} AIza{u35} gho_{a36}
    github_pat_{a22}_{a59} glcbt-{a3}_{u20} glpat-{u20} glpat-{u30}.{h9} GR1348941{u20} eyJrIjoi{a80} glc_{b60}
    glsa_{a32}_{h8} pat.{u22}.{a24}.{a20} {a14}.atlasv1.{u64} HRKU-AA{u58} api_org_{a34} ico-{a32} s-s4t2ud-{h64}
    ZXlKaGJHY2lPaU{a60} lin_api_{a40} live_{h35} {h32}-us12 key-{h32} pk.eyJ{a57}.{a22} {a6}_{a29}_mmk NRAK-{U27}
    NRJS-{h19} ntn_{d11}{a35} API-{U26} sha256~{u43} access-sandbox-{h8}-{h4}-{h4}-{h4}-{h12} pscale_tkn_{u43}
    PMAK-{h24}-{h34} pnu_{a36} pul-{h40} rdme_{a70} rubygems_{h48} tk-us-{u48} SG.{u22}.{u43} xkeysib-{h64}-{a16}
    sntrys_eyJpYXQiO{b90}_{b43} sm_pat_{a16} shippo_live_{h40} shpss_{h32} xapp-1-{U11}-{d13}-{h64}
    xoxb-{d12}-{d12}-{a24} xoxe.xoxp-1-{U164} sgp_{h16}_{h40} sq0atp-{u22} EAAA{u60} rk_prod_{a24} {d10}:AA{u33}
    SK{h32} tfp_{a59} hvb.{u140} s.{a11}7{a12} AQVN{u36} t1.{u20}.{u86}
"""
MARKED_UP = [
    "ghp\\_{}{}",
    "ghp&#95;{}{}",
    "ghp&lowbar;{}{}",
    "&#x67;hp_{}{}",
    "ghp_{}**{}**",
    "**ghp_**{}{}",
    "g*hp*_{}{}",
    "`ghp_`{}{}",
    "ghp_{}`{}`",
    "ghp_{}` {} `",
    "ghp_~~{}~~{}",
    "ghp_{}**_{}_**",
    "[ghp_{}](https://example.com){}",
    "ghp_[**{}**](https://example.com){}",
    "ghp_[{}]{}\n\n[{}]: https://example.com",
    "ghp_{}\u200b{}",
    "ghp_{}&#8203;{}",
    "ghp_{}&#1;{}",
    "DB\\_PASS**WORD**={}{}",
    "pass&#119;ord&#58; {}{}",
]


@pytest.mark.parametrize("form", KEYS.split())
def test_a_key_is_masked_whole(form):
    seeds = itertools.count()
    for _ in range(20):
        key = re.sub(r"\{(\w)(\d+)\}", lambda part: drawn(ALPHABETS[part[1]], int(part[2]), next(seeds)), form)
        assert TextRenderer().text(f'Client("{key}")') == 'Client("[masked]")'


def in_the_sidebar(text):
    return html.unescape(re.sub(r"<[^>]*>", "", TextRenderer().markdown(text)))


def in_a_markdown_viewer(text):
    return html.unescape(re.sub(r"<[^>]*>", "", MarkdownIt("js-default").render(TextRenderer().text(text))))


def in_the_terminal(text):
    console = Console(file=io.StringIO(), width=200)
    console.print(Markdown(TextRenderer().text(text)))
    return console.file.getvalue()


@pytest.mark.parametrize("show", [in_the_sidebar, in_a_markdown_viewer, in_the_terminal, TextRenderer().line])
@pytest.mark.parametrize("form", MARKED_UP)
def test_markup_inside_a_key_does_not_save_it(form, show):
    start, end = drawn(ALPHANUMERIC, 12, 1), drawn(ALPHANUMERIC, 24, 2)
    shown = show("It is " + form.format(start, end, "x"))
    assert end[-8:] not in shown
    assert "[masked]" in shown


def test_markup_around_a_key_stays():
    assert TextRenderer().text(f"a\\_b **ghp\\_{drawn(ALPHANUMERIC, 36)}** &amp; c") == "a\\_b **[masked]** &amp; c"
