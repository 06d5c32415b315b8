"""Check that the plugin, the inner crates and a release's tag have Cargo's version.

The wheel and the npm packages take theirs from Cargo.toml as they are built.
"""

import argparse
import json
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLUGIN_MANIFESTS = ("packaging/plugin/.claude-plugin/plugin.json", "packaging/plugin/.codex-plugin/plugin.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tag", nargs="?", help="such as v1.2.3")
    tag = parser.parse_args().tag

    cargo = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
    version = cargo["workspace"]["package"]["version"]
    found = {path: json.loads((ROOT / path).read_bytes())["version"] for path in PLUGIN_MANIFESTS}
    for crate in ("providers", "transport"):
        found[f"The {crate} dependency in Cargo.toml"] = cargo["dependencies"][crate]["version"]
    if tag:
        found["The tag"] = tag.removeprefix("v")
    wrong = [f"{place} has version {other}, not {version}." for place, other in found.items() if other != version]
    if wrong:
        sys.exit("\n".join(wrong))
    print(f"All versions are {version}.")


if __name__ == "__main__":
    main()
