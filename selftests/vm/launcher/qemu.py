# SPDX-License-Identifier: GPL-2.0
"""The patched QEMU, the model that it loads, and the guest's tool for talking to the model."""

import shutil
from pathlib import Path

from .cache import JOBS, VM, cached, call, digest
from .debian import Archive

ADDED_FILES = {
    VM / "model/abi.h": "include/sysemu/pmu-model-abi.h",
    VM / "qemu/pmu-model.c": "target/i386/tcg/sysemu/pmu-model.c",
    VM / "qemu/devices.mak": "configs/devices/x86_64-softmmu/pmu.mak",
}
PATCH = VM / "qemu/hooks.patch"
CONFIGURE = """
    --target-list=x86_64-softmmu --without-default-features --without-default-devices
    --with-devices-x86_64=pmu --enable-tcg --enable-virtfs --enable-attr --enable-cap-ng
    --enable-fdt=system --disable-werror --disable-debug-info --disable-install-blobs
    --disable-pie --extra-ldflags=-no-pie --disable-stack-protector --disable-qom-cast-debug
    --with-git-submodules=ignore --meson=meson
""".split()
CC = "cc -O2 -g -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers".split()


def fetch_firmware(folder: Path, work: Path) -> None:
    Archive(work, ("bookworm",)).unpack(work / "root", "qemu-system-data", "seabios")
    for name in "qemu/pvh.bin", "qemu/kvmvapic.bin", "seabios/bios-256k.bin":
        shutil.copy(work / "root/usr/share" / name, folder)


def build_qemu(folder: Path, work: Path) -> None:
    source, build = work / "source", work / "build"
    Archive(work, ("bookworm",), "deb-src").source(source, "qemu")
    call("patch", "-p1", "-i", PATCH, cwd=source)
    for file, place in ADDED_FILES.items():
        shutil.copy(file, source / place)
    build.mkdir()
    call(source / "configure", *CONFIGURE, cwd=build)
    call("ninja", JOBS, "qemu-system-x86_64", cwd=build)
    shutil.copy(build / "qemu-system-x86_64", folder)
    fetch_firmware(folder, work / "firmware")


def qemu() -> Path:
    name = f"qemu-{digest(PATCH, *ADDED_FILES)}"
    return cached(name, "Building QEMU (a few minutes)", build_qemu) / "qemu-system-x86_64"


def compiled(name: str, sources: Path, *flags: str) -> Path:
    files = sorted(sources.glob("*.c"))

    def build(folder: Path, work: Path) -> None:
        call(*CC, *flags, "-o", folder / name, *files)

    key = digest(*files, *sorted({*sources.glob("*.h"), VM / "guest/call.h"}))
    return cached(f"{name}-{key}", "", build) / name


def model() -> Path:
    return compiled("model.so", VM / "model", "-shared", "-fPIC", "-Wl,-Bsymbolic,-z,defs")


def guest_tool() -> Path:
    return compiled("pmuvm", VM / "guest", "-static", "-s", "-D_GNU_SOURCE")
