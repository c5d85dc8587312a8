# SPDX-License-Identifier: GPL-2.0
"""The guest's kernels, and building modules for them."""

import lzma
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from .cache import CCACHE, MAKE, TOP, VM, cached, call, digest, locked
from .debian import Archive

BOOKWORM = ("bookworm", "bookworm-security")
# Suites, and what follows "linux-image-" in the metapackage's name.
STOCK = {
    "5.10": (("bullseye",), "amd64"),
    "6.1": (BOOKWORM, "amd64"),
    "6.12": (BOOKWORM, "6.12-amd64"),
    "6.12-rt": (BOOKWORM, "6.12-rt-amd64"),
    "backports": (("trixie", "trixie-backports"), "amd64/trixie-backports"),
}
NAMES = [*STOCK, "debug"]
BOOT_MODULES = ["virtio_pci", "9pnet_virtio", "9p", "msr"]
OTHER_MODULES = "intel-uncore intel-cstate rapl amd-uncore cpuid overlay loop ext4 crc32c".split()
BUILD_TOOLS = (
    "bash binutils ccache coreutils dash diffutils findutils grep make mawk sed sparse".split()
)
SOURCE_PACKAGE = "linux-source-6.12"
DEBUG_CONFIG = VM / "debug.config"


@dataclass(frozen=True)
class Kernel:
    name: str
    folder: Path  # holds vmlinux, vmlinuz, release, boot-modules and lib/modules

    @property
    def release(self) -> str:
        return (self.folder / "release").read_text()

    def boot_modules(self) -> list[Path]:
        return [self.folder / line for line in (self.folder / "boot-modules").read_text().split()]


def decompress_kernel(image: Path, vmlinux: Path) -> None:
    """Does here what would take the guest seconds at each boot."""
    data = image.read_bytes()
    header = [int.from_bytes(data[at : at + 4], "little") for at in (0x248, 0x24C)]
    start = (data[0x1F1] + 1) * 512 + header[0]
    payload = data[start : start + header[1] - 4]
    if payload.startswith(b"\xfd7zXZ"):
        vmlinux.write_bytes(lzma.decompress(payload))
    else:
        vmlinux.with_suffix(".zst").write_bytes(payload)
        call("zstd", "-dq", "--rm", vmlinux.with_suffix(".zst"))


def module_files(root: Path, release: str, names: list[str]) -> list[Path]:
    """The files of those modules that exist, each after the ones that it needs."""
    script = '/sbin/modprobe -C /dev/null -qaD -d "$0" -S "$@" || true'
    lines = call("sh", "-c", script, root, release, *names).splitlines()
    return [*dict.fromkeys(Path(line.split()[1]) for line in lines if line.startswith("insmod"))]


def keep_modules(root: Path, folder: Path, release: str) -> None:
    """Keeps the few that a test may want, uncompressed, so that modprobe is quick."""
    modules = Path("lib/modules") / release
    call("/sbin/depmod", "-b", root, release)
    (folder / modules).mkdir(parents=True)
    for file in module_files(root, release, BOOT_MODULES + OTHER_MODULES):
        data = lzma.decompress(file.read_bytes()) if file.suffix == ".xz" else file.read_bytes()
        (folder / modules / file.name.removesuffix(".xz")).write_bytes(data)
    for name in "modules.builtin", "modules.builtin.modinfo", "modules.order":
        shutil.copy(root / modules / name, folder / modules)
    call("/sbin/depmod", "-b", folder, release)
    order = module_files(folder, release, BOOT_MODULES)
    (folder / "boot-modules").write_text("".join(f"{modules / file.name}\n" for file in order))


def fetch_stock(name: str, folder: Path, work: Path) -> None:
    suites, flavor = STOCK[name]
    archive, root = Archive(work, suites), work / "root"
    release = archive.release(f"linux-image-{flavor}")
    # Newer suites split the image into several packages.
    parts = [f"linux-{part}-{release}" for part in ("base", "binary", "image", "modules")]
    archive.unpack(root, *set(parts) & set(archive.apt("apt-cache", "pkgnames", "linux-").split()))
    image = next(file for file in root.rglob("vmlinuz*") if file.is_file())
    shutil.copy(image, folder / "vmlinuz")
    decompress_kernel(image, folder / "vmlinux")
    keep_modules(root, folder, release)
    (folder / "release").write_text(release)


def unpack_source(work: Path, folder: Path, *members: str) -> None:
    Archive(work, BOOKWORM).unpack(work / "root", SOURCE_PACKAGE)
    tarball = work / f"root/usr/src/{SOURCE_PACKAGE}.tar.xz"
    paths = [f"{SOURCE_PACKAGE}/{member}" for member in members]
    folder.mkdir(exist_ok=True)
    call("tar", "-xf", tarball, "-I", "xz -T0", "-C", folder, "--strip-components=1", *paths)


def kernel_tools() -> Path:
    """The parts of Linux's source that tests and lint use."""
    scripts = ["checkpatch.pl", "spelling.txt", "const_structs.checkpatch"]
    members = [f"scripts/{name}" for name in scripts]
    members += [f"tools/testing/selftests/kselftest{end}.h" for end in ("", "_harness")]
    members += ["tools/perf/pmu-events/arch/x86"]
    return cached(
        "linux-parts",
        "Fetching kselftest, checkpatch and perf's event lists",
        lambda folder, work: unpack_source(work, folder, *members),
    )


def build_debug(folder: Path, work: Path) -> None:
    source = folder / "source"
    unpack_source(work, source)
    call("make", "allnoconfig", f"KCONFIG_ALLCONFIG={DEBUG_CONFIG}", cwd=source)
    # Only TCP uses this file, and in some releases it does not link without TCP.
    call("sed", "-i", r"s/\brequest_sock\.o//", source / "net/core/Makefile")
    # Through ccache, so that a build that was interrupted is soon back where it was.
    call("nice", *MAKE, "bzImage", "modules", cwd=source)
    install_debug(folder, work)


def install_debug(folder: Path, work: Path) -> None:
    source = folder / "source"
    call("make", "modules_install", f"INSTALL_MOD_PATH={work}/built", "DEPMOD=true", cwd=source)
    release = (source / "include/config/kernel.release").read_text().strip()
    shutil.copy(source / "arch/x86/boot/bzImage", folder / "vmlinuz")
    call("strip", "-o", folder / "vmlinux", source / "vmlinux")
    keep_modules(work / "built", folder, release)
    (folder / "release").write_text(release)
    for unused in "Documentation", "drivers", "fs", "net", "sound":
        shutil.rmtree(source / unused)


def kernel(name: str) -> Kernel:
    if name == "debug":
        doing = "Building the debug kernel (a quarter of an hour)"
        return Kernel(name, cached(f"kernel-debug-{digest(DEBUG_CONFIG)}", doing, build_debug))
    doing = f"Fetching Debian's {name} kernel"
    return Kernel(name, cached(f"kernel-{name}", doing, lambda *to: fetch_stock(name, *to)))


def build_root(guest: Kernel) -> Path:
    """A small root with a stock kernel's headers and the compiler that they ask for."""
    suites, flavor = STOCK[guest.name]

    def fetch(folder: Path, work: Path) -> None:
        target = [f"--target-release={suites[-1]}"] if "/" in flavor else []
        packages = [*target, f"linux-headers-{guest.release}", *BUILD_TOOLS]
        Archive(work, suites).unpack(folder, *packages, depends=True)
        (folder / "usr/bin/awk").symlink_to("mawk")
        for name in "build", "ccache", "dev", "proc", "tmp", "usr/lib/ccache":
            (folder / name).mkdir(exist_ok=True)
        for compiler in folder.glob("usr/bin/*gcc-[0-9]*"):
            (folder / "usr/lib/ccache" / compiler.name).symlink_to("/usr/bin/ccache")

    return cached(f"headers-{guest.release}", f"Fetching the headers of {guest.release}", fetch)


def kbuild_command(guest: Kernel, folder: Path, *words: str) -> list[str]:
    """Make, on the Kbuild file in a folder."""
    headers = f"/lib/modules/{guest.release}/build"
    make = [*MAKE, "KCFLAGS=-Werror -g0", "CONFIG_DEBUG_INFO_BTF_MODULES=", *words, "-C"]
    if guest.name == "debug":
        headers = f"{guest.folder}/source"
    if Path(headers).exists():
        # Through a descriptor the folder has one name in every clone, as ccache needs.
        return ["sh", "-c", 'exec "$@" 9<"$0"', str(folder), *make, headers, "M=/dev/fd/9"]
    script = """root=$0; mount --bind "$1" "$root/build"; mount --bind "$2" "$root/ccache"; shift 2
        mount --rbind /proc "$root/proc"; mount --rbind /dev "$root/dev"
        exec /usr/sbin/chroot "$root" "$@" """
    unshare = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]
    enter = [*unshare, "sh", "-ec", script, str(build_root(guest)), str(folder), str(CCACHE)]
    CCACHE.mkdir(exist_ok=True)
    return [*enter, *make, headers, "M=/build", "CCACHE_DIR=/ccache"]


def build_copy(guest: Kernel, name: str, source: Path, parts: list[str]) -> Path:
    """Builds a copy of a module's sources, so that each kernel has its own objects."""
    folder = TOP / "build/vm" / guest.name / name
    products = ["*.o", "*.ko", "*.mod", "*.mod.c", ".*", "Module.symvers", "modules.order"]
    with locked(folder / ".lock"):
        for part in parts:
            if (source / part).is_dir():
                ignore = shutil.ignore_patterns(*products)
                # Kbuild takes every source that it finds, so one that has moved must go.
                for copy in (folder / part).rglob("*.[ch]"):
                    original = source / copy.relative_to(folder)
                    if not original.exists() and not copy.match("*.mod.c"):
                        copy.unlink()
                shutil.copytree(source / part, folder / part, ignore=ignore, dirs_exist_ok=True)
            else:
                shutil.copy2(source / part, folder / part)
        call(*kbuild_command(guest, folder, "modules"))
    return folder


def build_module(guest: Kernel) -> Path:
    return build_copy(guest, "pmuring", TOP, ["Kbuild", "module", "uapi"]) / "pmuring.ko"
