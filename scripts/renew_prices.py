"""Writes src/prices/prices.json anew from two public tables, both under the MIT licence.

Prices come from pydantic's genai-prices, which keeps their history. LiteLLM's table adds the models that it lacks, and
is a cross-check: where the two disagree, this says so on stderr, for a person to look into.

    pip install genai-prices && pip install --no-deps litellm
    python3 scripts/renew_prices.py
"""

import datetime
import importlib.metadata
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from genai_prices import types
from genai_prices.data import providers

Json = dict[str, Any]

OUTPUT = Path(__file__).resolve().parent.parent / "src" / "prices" / "prices.json"

# Each maker's own list prices: its name in genai-prices, its name in LiteLLM, and the models that coding agents use.
MAKERS = [
    ("anthropic", "anthropic", r"claude-(3-[57]|[a-z]+-([4-9]|preview))"),
    ("openai", "openai", r"gpt-(4\.1|4o|[5-9])|o[34]|codex"),
    ("google", "gemini", r"gemini-(2\.5|[3-9])"),
    ("deepseek", "deepseek", r"deepseek-"),
    ("moonshotai", "moonshot", r"kimi-k"),
    ("zai", "zai", r"glm-(4\.[5-9]|[5-9])(?![\d.]*v)"),
    ("minimax", "minimax", r"minimax-m[2-9]"),
    ("x-ai", "xai", r"grok-(code|build|4\.[3-9]$)"),
    ("mistral", "mistral", r"devstral"),
    (None, "dashscope", r"qwen[\d.]*-(coder-|max|plus|flash)"),
]
NOT_FOR_CODING = re.compile(
    r"audio|realtime|transcribe|tts|image|live|search|embed|robotics|computer|healthcare|law|rosalind|chat-latest|[:@/]|-$"
)
DATED = re.compile(r"-(20\d{2,6}|20\d\d-\d\d-\d\d|\d\d-\d\d|\d\d-20\d\d)$")
# Cloud platforms charge more for one region only from Claude 4.5 on.
NO_REGIONAL_PREMIUM = re.compile(r"claude-(3-.*|[a-z]+-4-[01])")

# In neither table yet. These rates give exactly the costs that Claude Code 2.1.358 records for the model.
SUPPLEMENT: dict[str, Json] = {
    "claude-opus-5-6": {"input": 4, "output": 20, "cacheRead": 0.2, "cacheWrite": 5},
}

# Our name for a rate, then that of genai-prices and that of LiteLLM.
RATES = [
    ("input", "input_mtok", "input_cost_per_token"),
    ("output", "output_mtok", "output_cost_per_token"),
    ("cacheRead", "cache_read_mtok", "cache_read_input_token_cost"),
    ("cacheWrite", "cache_write_mtok", "cache_creation_input_token_cost"),
    ("cacheWrite1h", "cache_write_1h_mtok", "cache_creation_input_token_cost_above_1hr"),
]


def number(value: Any) -> float:
    rounded = round(float(value), 6)
    return int(rounded) if rounded.is_integer() else rounded


def key(name: str) -> str:
    """Names are compared as the binary compares them."""
    return name.lower().replace(".", "-")


def is_wanted(name: str, pattern: str) -> bool:
    return bool(re.match(pattern, name)) and not NOT_FOR_CODING.search(name) and not DATED.search(name)


def tiers(prices: types.ModelPrice) -> list[Json]:
    """The rates for a short context, and then those above each threshold."""
    given = {ours: getattr(prices, theirs, None) for ours, theirs, _ in RATES}
    starts = {tier.start for rate in given.values() if isinstance(rate, types.TieredPrices) for tier in rate.tiers}
    rows = []
    for start in [0, *sorted(starts)]:
        row: Json = {"above": start} if start else {}
        for name, rate in given.items():
            if isinstance(rate, types.TieredPrices):
                row[name] = number([rate.base, *(tier.price for tier in rate.tiers if tier.start <= start)][-1])
            elif rate is not None:
                row[name] = number(rate)
        rows.append(row)
    return rows


def condition(constraint: types.StartDateConstraint | types.TimeOfDateConstraint | None) -> Json:
    if isinstance(constraint, types.StartDateConstraint):
        return {"from": constraint.start_date.isoformat()}
    if isinstance(constraint, types.TimeOfDateConstraint):
        return {"hoursUtc": [f"{constraint.start_time:%H:%M}", f"{constraint.end_time:%H:%M}"]}
    return {}


def speed_factors(model: types.ModelInfo) -> Json:
    """Each speed's price over the standard price of the same date."""
    factors: Json = {}
    for variant in model.price_variants or []:
        speed = variant.when.get("speed") or variant.when.get("service_tier") or ""
        name = {"fast": "fast", "priority": "fast", "flex": "flex"}.get(speed)
        special = tiers(variant.prices)[0].get("output")
        if name and special:
            since = condition(variant.constraint).get("from", "9999-01-01")
            standard = model.get_prices(datetime.datetime.fromisoformat(since).replace(tzinfo=datetime.UTC))
            factors.setdefault(name, number(round(special / tiers(standard)[0]["output"], 3)))
    return factors


def from_genai(model: types.ModelInfo) -> list[Json]:
    periods = model.prices if isinstance(model.prices, list) else [types.ConditionalPrice(prices=model.prices)]
    rows: list[Json] = []
    previous = None
    for period in periods:
        rates = tiers(period.prices)
        # A change may concern only a price that we do not use.
        if rates != previous or "from" not in condition(period.constraint):
            rows += [condition(period.constraint) | row for row in rates]
        previous = rates
    if "output" in rows[0]:
        rows[0] |= speed_factors(model)
    return rows


def from_litellm(entry: Json) -> list[Json]:
    def rates(source: Json, suffix: str = "") -> Json:
        return {ours: number(source[name + suffix] * 1e6) for ours, _, name in RATES if source.get(name + suffix)}

    if "tiered_pricing" in entry:
        first, *rest = entry["tiered_pricing"]
        return [rates(first), *({"above": int(tier["range"][0])} | rates(tier) for tier in rest)]
    rows = [rates(entry)]
    for name in entry:
        if found := re.fullmatch(r"input_cost_per_token(_above_(\d+)k_tokens)", name):
            rows.append({"above": int(found[2]) * 1000} | rates(entry, found[1]))
    return rows


def other_names(clause: types.MatchLogic) -> Iterator[str]:
    """The names that a rule spells out. The binary never matches by prefix, so a prefix counts only as it stands."""
    if isinstance(clause, types.ClauseOr):
        for part in clause.or_:
            yield from other_names(part)
    elif isinstance(clause, types.ClauseEquals):
        yield clause.equals
    elif isinstance(clause, types.ClauseStartsWith):
        yield clause.starts_with


def cross_check(name: str, model: types.ModelInfo, entry: Json) -> None:
    ours = tiers(model.get_prices(datetime.datetime.now(datetime.UTC)))[0]
    theirs = from_litellm(entry)[0]
    for rate in sorted(ours.keys() & theirs.keys()):
        if ours[rate] != theirs[rate]:
            print(f"{name}: {rate} is {ours[rate]}, but {theirs[rate]} in LiteLLM", file=sys.stderr)


def gather(litellm: Json) -> tuple[dict[str, list[Json]], dict[str, str]]:
    models: dict[str, list[Json]] = {}
    aliases: dict[str, str] = {}
    known: set[str] = set()

    def add(name: str, rows: list[Json]) -> None:
        if key(name) not in known and all("input" in row and "output" in row for row in rows):
            known.add(key(name))
            models[name] = rows
            if NO_REGIONAL_PREMIUM.fullmatch(name):
                rows[0]["regional"] = 1

    for genai_name, litellm_name, pattern in MAKERS:
        entries = {
            name.lower().removeprefix(f"{litellm_name}/"): entry
            for name, entry in litellm.items()
            if entry.get("litellm_provider") == litellm_name and entry.get("mode") in ("chat", "responses")
        }
        listed = [model for provider in providers if provider.id == genai_name for model in provider.models]
        for model in listed:
            name = model.id.lower()
            if is_wanted(name, pattern):
                add(name, from_genai(model))
                cross_check(name, model, entries.get(name, {}))
        for model in (model for model in listed if model.id.lower() in models):
            for name in map(str.lower, other_names(model.match)):
                if is_wanted(name, pattern) and key(name) not in known:
                    known.add(key(name))
                    aliases[name] = model.id.lower()
        for name, entry in entries.items():
            if is_wanted(name, pattern):
                add(name, from_litellm(entry))
    for name, rates in SUPPLEMENT.items():
        add(name, [rates])
    return models, aliases


def main() -> None:
    package = importlib.metadata.distribution("litellm")
    table = Path(str(package.locate_file("litellm/model_prices_and_context_window_backup.json")))
    models, aliases = gather(json.loads(table.read_text(encoding="utf-8")))
    credit = (
        f"From genai-prices {importlib.metadata.version('genai-prices')} (Pydantic) and LiteLLM {package.version} "
        "(Berri AI), both MIT, by scripts/renew_prices.py. US dollars per million tokens."
    )
    # One model to a line, so that a renewal reads well as a diff.
    model_lines = [
        f'    "{name}": {json.dumps(first | ({"except": rest} if rest else {}))}'
        for name, (first, *rest) in sorted(models.items())
    ]
    alias_lines = [f'    "{name}": "{model}"' for name, model in sorted(aliases.items())]
    members = [
        f'  "asOf": "{datetime.datetime.now(datetime.UTC).date()}"',
        f'  "comment": {json.dumps(credit)}',
        '  "models": {\n' + ",\n".join(model_lines) + "\n  }",
        '  "aliases": {\n' + ",\n".join(alias_lines) + "\n  }",
    ]
    OUTPUT.write_text("{\n" + ",\n".join(members) + "\n}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
