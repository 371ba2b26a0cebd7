"""The forms of the keys that services issue. Most of these facts are from the rules of gitleaks (MIT licence)."""

from typing import NamedTuple

HEX = "[0-9A-Fa-f]"
UPPER = "[0-9A-Z]"
ALPHANUMERIC = "[0-9A-Za-z]"
URL_SAFE = r"[\w=-]"
DOTTED = r"[\w=.-]"
BASE64 = r"[\w+/=-]"


class Format(NamedTuple):
    prefixes: str
    """With spaces between them."""
    alphabet: str
    shortest: int
    """Characters after the prefix. Below the true length where that is safe, as lengths change and texts are cut."""


FORMATS = {
    "1Password": Format("ops_eyJ", BASE64, 40),
    "1Password secret key": Format("A3-", "[0-9A-Z-]", 34),
    "Adobe": Format("p8e-", URL_SAFE, 30),
    "age": Format("AGE-SECRET-KEY-1", UPPER, 40),
    "Alibaba": Format("LTAI", ALPHANUMERIC, 16),
    "Anthropic, OpenAI and others": Format("sk-", URL_SAFE, 20),
    "Artifactory": Format("AKCp cmVmd", ALPHANUMERIC, 56),
    "Atlassian": Format("ATATT3 ATCTT3 ATBB", URL_SAFE, 28),
    "AWS": Format("AKIA ASIA ABIA ACCA A3T", UPPER, 16),
    "AWS Bedrock": Format("ABSK bedrock-api-key-", BASE64, 28),
    "Brevo": Format("xkeysib- xsmtpsib-", URL_SAFE, 60),
    "ClickHouse": Format("4b1d", ALPHANUMERIC, 38),
    "Clojars": Format("CLOJARS_", ALPHANUMERIC, 50),
    "Cloudflare origin CA": Format("v1.0-", "[0-9a-f-]", 100),
    "Databricks": Format("dapi", "[0-9a-f-]", 32),
    "Defined Networking": Format("dnkey-", URL_SAFE, 60),
    "DigitalOcean": Format("doo_v1_ dop_v1_ dor_v1_", HEX, 40),
    "Docker": Format("dckr_pat_ dckr_oat_ SWMTKN-1-", URL_SAFE, 20),
    "Doppler": Format("dp.pt. dp.st. dp.sa. dp.ct.", DOTTED, 40),
    "Dropbox": Format("sl.", DOTTED, 120),
    "Duffel": Format("duffel_test_ duffel_live_", URL_SAFE, 40),
    "Dynatrace": Format("dt0c01.", DOTTED, 80),
    "EasyPost": Format("EZAK EZTK", ALPHANUMERIC, 50),
    "Facebook": Format("EAAB EAAC EAAG EAAM", ALPHANUMERIC, 90),
    "Figma": Format("figd_", URL_SAFE, 36),
    "Flutterwave": Format("FLWSECK_TEST- FLWPUBK_TEST- FLWSECK-", URL_SAFE, 12),
    "Fly.io": Format("fo1_ fm1a_ fm1r_ fm2_", BASE64, 40),
    "Frame.io": Format("fio-u-", URL_SAFE, 60),
    "GitHub": Format("ghp_ gho_ ghu_ ghs_ ghr_", ALPHANUMERIC, 20),
    "GitHub, fine-grained": Format("github_pat_", r"\w", 30),
    "GitLab": Format(
        "glpat- glptt- glrt- gldt- glft- glcbt- glffct- glimt- glagent- gloas- glsoat- GR1348941", DOTTED, 20
    ),
    "GoCardless and Lob": Format("live_", URL_SAFE, 35),
    "Google": Format("AIza GOCSPX-", URL_SAFE, 24),
    "Google OAuth": Format("ya29. 1//0", DOTTED, 20),
    "Grafana": Format("glc_ glsa_ eyJrIjoi", BASE64, 32),
    "Groq": Format("gsk_", ALPHANUMERIC, 16),
    "Harness": Format("pat. sat.", DOTTED, 66),
    "Heroku": Format("HRKU-", URL_SAFE, 36),
    "HubSpot": Format("pat-na1- pat-eu1-", URL_SAFE, 36),
    "Hugging Face": Format("hf_ api_org_", ALPHANUMERIC, 30),
    "Infracost": Format("ico-", ALPHANUMERIC, 32),
    "Intra 42": Format("s-s4t2ud- s-s4t2af-", HEX, 60),
    "JWT in base64": Format("ZXlK", BASE64, 48),
    "LangSmith": Format("lsv2_pt_ lsv2_sk_", r"\w", 32),
    "Linear": Format("lin_api_ lin_oauth_", ALPHANUMERIC, 32),
    "Mailgun": Format("key- pubkey-", HEX, 32),
    "Mapbox": Format("pk.eyJ sk.eyJ", DOTTED, 50),
    "New Relic": Format("NRAK- NRII- NRJS-", URL_SAFE, 19),
    "Netlify": Format("nfp_", ALPHANUMERIC, 32),
    "Notion": Format("ntn_ secret_", ALPHANUMERIC, 40),
    "npm": Format("npm_", ALPHANUMERIC, 36),
    "NVIDIA": Format("nvapi-", URL_SAFE, 40),
    "Octopus Deploy": Format("API-", UPPER, 26),
    "OpenShift": Format("sha256~", URL_SAFE, 40),
    "Perplexity": Format("pplx-", ALPHANUMERIC, 40),
    "Pinecone": Format("pcsk_", r"\w", 40),
    "Plaid": Format("access-sandbox- access-development- access-production-", "[0-9a-f-]", 36),
    "PlanetScale": Format("pscale_tkn_ pscale_oauth_ pscale_pw_", DOTTED, 32),
    "Postman": Format("PMAK-", URL_SAFE, 50),
    "Prefect": Format("pnu_ pnb_", ALPHANUMERIC, 36),
    "Private key in base64": Format(
        "LS0tLS1CRUdJTiBQUklWQVRF LS0tLS1CRUdJTiBSU0EgUFJJ LS0tLS1CRUdJTiBFQyBQUklW LS0tLS1CRUdJTiBPUEVOU1NI",
        BASE64,
        40,
    ),
    "Pulumi": Format("pul-", HEX, 40),
    "PyPI": Format("pypi-Ag", URL_SAFE, 40),
    "ReadMe": Format("rdme_", ALPHANUMERIC, 60),
    "Replicate": Format("r8_", ALPHANUMERIC, 32),
    "RubyGems": Format("rubygems_", HEX, 48),
    "Scalingo": Format("tk-us-", URL_SAFE, 44),
    "SendGrid": Format("SG.", DOTTED, 33),
    "Sentry": Format("sntrys_ sntryu_", BASE64, 60),
    "SettleMint": Format("sm_aat_ sm_pat_ sm_sat_", ALPHANUMERIC, 16),
    "Shippo": Format("shippo_live_ shippo_test_", HEX, 40),
    "Shopify": Format("shpat_ shpca_ shppa_ shpss_", HEX, 32),
    "Slack": Format("xoxa- xoxb- xoxc- xoxe- xoxo- xoxp- xoxr- xoxs- xoxe.xoxb- xoxe.xoxp- xapp-", URL_SAFE, 11),
    "Sonar": Format("squ_ sqp_ sqa_", ALPHANUMERIC, 40),
    "Sourcegraph": Format("sgp_", r"\w", 40),
    "Square": Format("sq0atp- sq0csp- EAAA", URL_SAFE, 22),
    "Stripe": Format("sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", ALPHANUMERIC, 10),
    "Stripe webhook": Format("whsec_", BASE64, 24),
    "Supabase": Format("sbp_ sb_secret_", URL_SAFE, 30),
    "Tailscale": Format("tskey-", URL_SAFE, 24),
    "Typeform": Format("tfp_", DOTTED, 50),
    "Vault": Format("hvs. hvb. hvr.", URL_SAFE, 24),
    "xAI": Format("xai-", ALPHANUMERIC, 32),
    "Yandex": Format("AQVN", URL_SAFE, 35),
    "Yandex IAM": Format("t1.", DOTTED, 88),
}

PATTERNS = {
    "Airtable": ("pat", r"pat[0-9A-Za-z]{14}\.[0-9a-f]{64}"),
    "Authress": (".acc", r"(?:sc|ext|scauth|authress)_\w{5,30}+\.\w{4,6}+\.acc[\w-]{11,33}+\.[\w+/=-]{30,120}+"),
    "Azure AD": ("Q~", r"[\w~.]{3}\dQ~[\w~.-]{31,40}+"),
    "Discord": (".", r"[MNO][\w-]{23,27}+\.[\w-]{6}\.[\w-]{27,40}+"),
    "JWT": ("eyJ", r"eyJ[\w-]{8,1000}+\.[\w=-]{8,}+\.[\w.=-]*+"),
    "Mailchimp": ("-us", r"[0-9a-f]{32}-us\d{1,2}\b"),
    "MaxMind": ("_mmk", r"[0-9A-Za-z]{6}_[0-9A-Za-z]{29}_mmk"),
    "Terraform": (".atlasv1.", r"[0-9A-Za-z]{14}\.atlasv1\.[\w=-]{60,}+"),
    "Twilio": ("SK", r"SK[0-9A-Fa-f]{32}\b"),
    "Vault, old": ("s.", r"s\.(?=[A-Za-z]{0,23}\d)[0-9A-Za-z]{24}\b"),
}
"""Keys that a prefix does not tell: a substring that each has, and its pattern."""

ID_AND_KEY = r"\d{5,16}:A[\w-]{34}|\d{15,16}[|%][\w-]{27,40}"
"""Telegram and Facebook."""

SERVICES = """
    adafruit adobe airtable algolia alibaba artifactory asana atlassian beamer bintray bitbucket bittrex cloudflare
    codecov cohere coinbase confluence confluent contentful contribsys datadog discord droneci dropbox etsy facebook
    fastly finicity finnhub flickr freshbooks gitter gocardless heroku hubspot intercom jfrog jira kraken kucoin
    launchdarkly linear linkedin lob looker mailchimp mailgun mapbox mattermost meraki messagebird netlify newrelic
    nytimes okta plaid privateai rapidapi sendbird sentry snyk sonar sourcegraph squarespace sumo telegram travis twilio
    twitch twitter typeform yandex zendesk
"""
"""Their keys have no form of their own, so a random value under the service's name is taken for one."""
