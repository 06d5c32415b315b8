"""Pack the npm packages: one for each binary given, and the launcher that depends on them all."""

import argparse
import json
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
NAME = "session-insight"
# As Node names them: process.platform, then process.arch.
PLATFORMS = ("linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64")


def pack(manifest: Mapping[str, object], files: Mapping[str, Path], out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        (folder / "bin").mkdir()
        for name, source in {"LICENSE": ROOT / "LICENSE", **files}.items():
            shutil.copyfile(source, folder / name)
        for program in (folder / "bin").iterdir():
            program.chmod(0o755)
        npm = shutil.which("npm") or "npm"
        subprocess.run([npm, "pack", "--loglevel=error", "--pack-destination", out.resolve()], cwd=folder, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the folder for the tarballs")
    parser.add_argument("--repository", help="the project's address, which npm's provenance needs")
    for platform in PLATFORMS:
        parser.add_argument(f"--{platform}", dest=platform, type=Path, metavar="BINARY")
    arguments = parser.parse_args()
    binaries = {platform: binary for platform in PLATFORMS if (binary := getattr(arguments, platform))}
    if not binaries:
        parser.error("give at least one binary")

    cargo = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
    version = cargo["workspace"]["package"]["version"]
    common = {"version": version, "license": cargo["workspace"]["package"]["license"]}
    if arguments.repository:
        common["repository"] = {"type": "git", "url": f"git+{arguments.repository}.git"}
    arguments.out.mkdir(parents=True, exist_ok=True)

    for platform, binary in binaries.items():
        system, processor = platform.split("-")
        manifest = {
            "name": f"{NAME}-{platform}",
            **common,
            "description": f"The {platform} binary of {NAME}",
            "os": [system],
            "cpu": [processor],
            "preferUnplugged": True,
        }
        pack(manifest, {f"bin/{NAME}.exe" if system == "win32" else f"bin/{NAME}": binary}, arguments.out)

    launcher = {
        "name": NAME,
        **common,
        "description": cargo["package"]["description"],
        "keywords": cargo["package"]["keywords"],
        "bin": {NAME: "bin/launcher.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {f"{NAME}-{platform}": version for platform in binaries},
    }
    pack(launcher, {"bin/launcher.js": HERE / "launcher.js", "README.md": ROOT / "README.md"}, arguments.out)


if __name__ == "__main__":
    main()
