# SPDX-License-Identifier: GPL-2.0
"""One boot of the emulated machine."""

import argparse
import contextlib
import os
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from . import kernels, qemu
from .cache import CACHE, TOP, VM, Failure

# Each machine of the model, with the oldest of the usual kernels whose perf knows all of it.
MACHINES = {
    **dict.fromkeys("snbep hsx skx icx spr skl cnl adl btl unlisted ehl slm".split(), "6.1"),
    **dict.fromkeys("zen2 zen3-rembrandt guest guest-icx guest-spr".split(), "6.1"),
    **dict.fromkeys("nopmu nopmu-vmware nopmu-amd".split(), "6.1"),
    **dict.fromkeys("lnl zen4 zen5-halo zen6".split(), "6.12"),
}
# Besides a steady clock, these skip boot-time work that no test depends on.
BOOT_ARGUMENTS = """
    console=ttyS0 panic=-1 nokaslr tsc=reliable tsc_early_khz=1000000 no_timer_check
    mitigations=off cryptomgr.notests audit=0 selinux=0 apparmor=0 lsm=capability ima_appraise=off
    ipv6.disable=1 i8042.noaux i8042.nokbd 8250.nr_uarts=1 printk.devkmsg=on
""".split()
BUSYBOX = Path("/bin/busybox")


@dataclass(frozen=True)
class Machine:
    name: str = "snbep"
    kernel: str = "6.1"
    cpus: int = 1
    sockets: int = 1
    threads: int = 1
    numa: int = 0
    memory: int = 0  # MiB
    append: str = ""
    pinned: bool = field(default=False, compare=False)  # the kernel was asked for by name

    def __str__(self) -> str:
        usual = Machine(self.name, MACHINES[self.name])
        flags = {"-k": "kernel", "-c": "cpus", "-s": "sockets", "-t": "threads"}
        flags |= {f"--{name}": name for name in ("numa", "memory", "append")}
        words = ["-m", self.name]
        for flag, name in flags.items():
            if getattr(self, name) != getattr(usual, name):
                words += [flag, str(getattr(self, name))]
        return shlex.join(words)


@dataclass
class Job:
    command: list[str]  # empty for a shell
    scratch: Path
    module: Path | None = None
    root: Path = Path("/")
    patience: Callable[[], bool] = lambda: True  # asked now and then; False ends the machine
    verbose: bool = False


def add_machine_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-m", "--machine", choices=MACHINES, default="snbep", help="default: snbep")
    add("-k", "--kernel", choices=kernels.NAMES, default="", help="default: 6.1, or 6.12 if needed")
    add("-c", "--cpus", type=int, help="in all; default: one core a socket")
    add("-s", "--sockets", type=int, default=1)
    add("-t", "--threads", type=int, default=1, help="of a core")
    add("--numa", type=int, default=0, metavar="NODES")
    add("--memory", type=int, default=0, metavar="MIB")
    add("--append", default="", metavar="ARGS", help="more kernel arguments")


def machine_from(args: argparse.Namespace) -> Machine:
    group = args.sockets * args.threads
    cpus = args.cpus or group * (2 if args.machine in ("adl", "lnl") else 1)
    if group < 1 or cpus < 1 or cpus % group or cpus % (args.numa or 1):
        raise Failure(f"{cpus} CPUs do not divide evenly into the sockets, threads and nodes")
    shape = cpus, args.sockets, args.threads, args.numa, args.memory
    kernel = args.kernel or MACHINES[args.machine]
    return Machine(args.machine, kernel, *shape, args.append, bool(args.kernel))


def cpio(files: dict[str, bytes]) -> bytes:
    archive = bytearray()
    for inode, (name, data) in enumerate([*files.items(), ("TRAILER!!!", b"")], 1):
        fields = inode, 0o100755, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(name) + 1, 0
        for part in f"070701{''.join(f'{n:08x}' for n in fields)}{name}\0".encode(), data:
            archive += part + bytes(-len(part) % 4)
    return bytes(archive)


def write_initramfs(target: Path, machine: Machine, guest: kernels.Kernel, job: Job) -> None:
    folder = Path.cwd() if job.root == Path("/") else Path("/")
    path = [TOP / "build", TOP / "build/selftests/lib", "/run/bin"]
    exported = {
        "PATH": ":".join(map(str, path)) + ":/usr/sbin:/usr/bin:/sbin:/bin",
        "HOME": "/tmp",
        "LANG": "C.UTF-8",
        "TERM": os.environ.get("TERM", "dumb"),
        "SCRATCH": str(job.scratch),
        "PMUVM_MACHINE": machine.name,
        "PMUVM_KERNEL": guest.name,
        "PMUVM_VMLINUZ": str(guest.folder / "vmlinuz"),
        "PMUVM_INITRAMFS": str(target),
        "PMURING_KO": str(job.module or ""),
    }
    # The guest has a /tmp of its own, which would hide these.
    hidden = {p.parts[2] for p in (TOP, CACHE, folder) if Path("/tmp") in p.parents}
    private = {"folder": folder, "modules": guest.folder / "lib/modules", "keep": " ".join(hidden)}
    lines = [f"export {name}={shlex.quote(value)}" for name, value in exported.items()]
    lines += [f"{name}={shlex.quote(str(value))}" for name, value in private.items()]
    lines += [f"set -- {shlex.join(job.command)}\n"]
    files = {"init": VM / "guest/init", "busybox": BUSYBOX, "pmuvm": qemu.guest_tool()}
    files |= {f"{i:02}.ko": file for i, file in enumerate(guest.boot_modules())}
    contents = {name: file.read_bytes() for name, file in files.items()}
    target.write_bytes(cpio({**contents, "job": "\n".join(lines).encode()}))


def share(tag: str, folder: Path, options: str) -> list[str]:
    path = str(folder).replace(",", ",,")
    return [
        *("-fsdev", f"local,id={tag},path={path},security_model=none,multidevs=remap{options}"),
        *("-device", f"virtio-9p-pci,fsdev={tag},mount_tag={tag},ioeventfd=off"),
    ]


def hardware(machine: Machine) -> list[str]:
    vendor = "AuthenticAMD" if "zen" in machine.name or "amd" in machine.name else "GenuineIntel"
    cores = machine.cpus // machine.sockets // machine.threads
    nodes = max(machine.numa, 1)
    memory = machine.memory or (1024 if machine.kernel == "debug" else 512) + 16 * machine.cpus
    words = [
        *("-machine", "q35,smm=off,sata=off,smbus=off"),
        *("-cpu", f"SandyBridge,vendor={vendor},-hypervisor,tcg-cpuid=off,check=off"),
        *("-smp", f"sockets={machine.sockets},cores={cores},threads={machine.threads}"),
        *("-m", str(memory // nodes * nodes)),
        *("-rtc", "clock=vm", "-nodefaults", "-no-reboot", "-display", "none"),
    ]
    each = machine.cpus // nodes
    for node in range(machine.numa):
        cpus = f"{node * each}-{(node + 1) * each - 1}"
        words += ["-object", f"memory-backend-ram,id=node{node},size={memory // nodes}M"]
        words += ["-numa", f"node,memdev=node{node},cpus={cpus}"]
    return words


def qemu_command(machine: Machine, job: Job, temporary: Path) -> list[str]:
    guest, program = kernels.kernel(machine.kernel), qemu.qemu()
    write_initramfs(temporary / "initramfs", machine, guest, job)
    arguments = [*BOOT_ARGUMENTS, f"loglevel={8 if job.verbose else 5}", machine.append]
    console = f"file,id=console,path={str(job.scratch).replace(',', ',,')}/console.log"
    return [
        *("setpriv", "--pdeathsig", "KILL", str(program), "-L", str(program.parent)),
        *hardware(machine),
        # Somebody at a shell expects idle time to pass as it does on the wall.
        *("-icount", f"shift=0,sleep={'off' if job.command else 'on'}"),
        *("-chardev", console if job.command else "stdio,id=console,signal=off"),
        *("-serial", "chardev:console"),
        *share("root", job.root, ",readonly=on"),
        *share("scratch", job.scratch, ""),
        *("-kernel", str(guest.folder / "vmlinux"), "-initrd", str(temporary / "initramfs")),
        *("-append", " ".join(arguments)),
    ]


def supervise(process: subprocess.Popen[bytes], job: Job) -> str:
    """Waits for QEMU, and returns what to say if the guest has reported no status."""
    try:
        while job.patience():
            with contextlib.suppress(subprocess.TimeoutExpired):
                said = process.communicate(timeout=0.5)[1].decode()
                return f"QEMU ended early, with status {process.returncode}\n{said}"
        return "the machine ran out of time\n"
    finally:
        process.kill()
        process.wait()


def boot(machine: Machine, job: Job) -> int:
    """Returns the exit status of the job's command."""
    job.scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=job.scratch) as temporary, TemporaryFile("w+") as status:
        command = qemu_command(machine, job, Path(temporary))
        variables = {**os.environ, "PMU_MODEL": str(qemu.model()), "PMU_MACHINE": machine.name}
        fds = {
            "PMU_STDOUT": os.dup(1),
            "PMU_STDERR": os.dup(2),
            "PMU_STATUS": os.dup(status.fileno()),
        }
        process = subprocess.Popen(
            command,
            env=variables | {name: str(fd) for name, fd in fds.items()},
            pass_fds=list(fds.values()),
            stdin=subprocess.DEVNULL if job.command else None,
            stderr=subprocess.PIPE,
        )
        for fd in fds.values():
            os.close(fd)
        complaint = supervise(process, job)
        status.seek(0)
        if text := status.read():
            return int(text)
    log = job.scratch / "console.log"
    console = log.read_text(errors="replace").splitlines()[-80:] if log.exists() else []
    raise Failure(complaint + "\n".join(console))
