# SPDX-License-Identifier: GPL-2.0
"""Downloads from any Debian suite, through an apt state that is not the machine's own."""

import os
import re
from pathlib import Path

from .cache import Failure, call

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def mirror(label: str, variable: str) -> str | None:
    """The address in a variable, or else the one that apt already uses for an archive."""
    known = call("apt-get", "indextargets", "--format", "$(REPO_URI)", f"Label: {label}").split()
    return os.environ.get(variable) or next(iter(known), None)


class Archive:
    def __init__(self, work: Path, suites: tuple[str, ...], kind: str = "deb") -> None:
        main = mirror("Debian", "DEBIAN_MIRROR")
        if not main:
            raise Failure("apt knows no Debian mirror: run apt-get update, or set DEBIAN_MIRROR")
        security = mirror("Debian-Security", "DEBIAN_SECURITY_MIRROR")
        self.state = work / "apt"
        for folder in "lists/partial", "archives/partial", "none":
            (self.state / folder).mkdir(parents=True)
        (self.state / "status").touch()
        with open(self.state / "sources.list", "w") as sources:
            for suite in suites:
                if address := security if suite.endswith("-security") else main:
                    print(kind, f"[signed-by={KEYRING}]", address, suite, "main", file=sources)
        self.apt("apt-get", "update", "--error-on=any")

    def apt(self, program: str, *words: str) -> str:
        settings = {
            "Dir::Etc::SourceList": self.state / "sources.list",
            "Dir::Etc::SourceParts": self.state / "none",
            "Dir::State::Lists": self.state / "lists",
            "Dir::State::Status": self.state / "status",
            "Dir::Cache": self.state,
            "Dir::Cache::Archives": self.state / "archives",
            "Debug::NoLocking": "true",
            "Acquire::Languages": "none",
            "APT::Install-Recommends": "false",
        }
        options = [f"-o{key}={value}" for key, value in settings.items()]
        return call(program, *options, *words, cwd=self.state)

    def release(self, package: str) -> str:
        """The kernel release that a metapackage such as linux-image-amd64 stands for."""
        depends = self.apt("apt-cache", "depends", package)
        found = re.search(r"Depends: linux-image-(\d\S+)", depends)
        if not found:
            raise Failure(f"{package} names no kernel")
        return found[1]

    def unpack(self, folder: Path, *packages: str, depends: bool = False) -> None:
        """Unpacks packages without running their scripts, which needs no root."""
        if depends:
            self.apt("apt-get", "install", "--yes", "--download-only", *packages)
        else:
            self.apt("apt-get", "download", *packages)
        for name in "bin", "sbin", "lib", "lib64":
            (folder / "usr" / name).mkdir(parents=True)
            (folder / name).symlink_to(f"usr/{name}")
        script = 'dpkg-deb --fsys-tarfile "$0" | tar -x --keep-directory-symlink -C "$1"'
        for deb in sorted(self.state.rglob("*.deb")):
            call("bash", "-o", "pipefail", "-c", script, deb, folder)
            deb.unlink()

    def source(self, folder: Path, package: str) -> None:
        self.apt("apt-get", "source", "--download-only", package)
        call("dpkg-source", "--no-check", "-x", next(self.state.glob("*.dsc")), folder)
