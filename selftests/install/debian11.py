# SPDX-License-Identifier: GPL-2.0
# run-all: host --no-sanitizers --timeout 1800
"""Installs the tool and the library in a Debian 11 root, and samples with them on its kernel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import ktap

TOP = Path(os.environ["TOP"])
sys.path.append(str(TOP / "selftests"))
from vm.launcher import debian  # noqa: E402

ROOT = Path.cwd() / "root"
PACKAGES = "bash coreutils dash findutils gcc grep kmod libc-bin libc6-dev make mawk sed"
PACKAGES += " libdeflate-dev libjson-c-dev libpfm4-dev lowdown"
BUILD = """
    ln -s mawk /usr/bin/awk
    cd /source
    make -sk -j2 install-userspace PREFIX=/usr CC=gcc CFLAGS='-O2 -Werror'
    gcc -o /usr/bin/markers userspace/examples/markers.c -lpmuring
"""
IN_GUEST = """
    insmod /pmuring.ko
    pmuring record -e instructions:u -o "$SCRATCH/run.pmr" -- markers
    pmuring report "$SCRATCH/run.pmr" --regions --format csv
"""


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert not done.returncode, f"{command[-1]}\n{done.stdout[-4000:]}"
    return done.stdout


def test_they_build_and_install_with_no_warning():
    debian.Archive(Path.cwd(), ("bullseye",)).unpack(ROOT, *PACKAGES.split(), depends=True)
    for name in "dev", "proc", "run", "sys", "tmp":
        (ROOT / name).mkdir(exist_ok=True)
    for part in "docs", "module/rules", "uapi", "userspace":
        shutil.copytree(TOP / part, ROOT / "source" / part)
    for name in "Makefile", "dkms.conf", "install.mk":
        shutil.copy(TOP / name, ROOT / "source")
    run("env", "-i", "PATH=/usr/sbin:/usr/bin", "chroot", ROOT, "sh", "-ec", BUILD)


def test_they_record_a_program_that_sets_markers():
    module = run(TOP / "selftests/vm/run", "-k", "5.10", "--build").split()[-1]
    shutil.copy(module, ROOT)
    vm = TOP / "selftests/vm/run", "-k", "5.10", "--root", ROOT, "--scratch", Path.cwd() / "scratch"
    said = run(*vm, "--", "sh", "-ec", IN_GUEST)
    assert "by rows,system,3," in said, said


if os.geteuid():
    ktap.skip_all("a chroot needs root")
ktap.main()
