# SPDX-License-Identifier: GPL-2.0
# run-all: host --no-sanitizers --timeout 3600
"""Follows docs/install.md in a clean Debian root, from a clone of HEAD and then from packages."""

import os
import re
import subprocess
import sys
from pathlib import Path

import ktap

TOP = Path(os.environ["TOP"])
sys.path.append(str(TOP / "selftests"))
from vm.launcher import debian, kernels  # noqa: E402

ROOT = Path.cwd() / "root"
CLONE = "/root/pmuring"
FIRST, SECOND = (kernels.kernel(name).release for name in ("6.1", "6.12"))
# What apt, dpkg and dkms keep for themselves.
NOT_OURS = re.compile(r"/(proc|dev|tmp|root|var/(log|cache|lib/(apt|dpkg)))/|/var/lib/dkms/mok\.")

# Nothing in the root can load a module into the host's kernel, and the mounts end with the command.
ENTER = """mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
    exec setpriv --bounding-set -sys_module chroot "$0" env -i HOME=/root INITRD=No \\
        DEBIAN_FRONTEND=noninteractive PATH=/usr/local/bin:/usr/sbin:/usr/bin \\
        bash -o pipefail -ec "$1" """

IN_GUEST = """
    PATH=/usr/local/bin:$PATH
    /lib/systemd/systemd-udevd --daemon
    test ! -e /dev/pmuring
    pmuring stat -a -I 100us --duration 10ms -M ghz,membw,watts --format csv
    udevadm settle
    stat -c '%U:%G %a' /dev/pmuring
    setpriv --reuid nobody --regid nogroup --groups pmuring \\
        pmuring stat -a --duration 1ms -M watts --total --format csv
    nobody="setpriv --reuid nobody --regid nogroup --clear-groups"
    $nobody pmuring stat -a --duration 1ms -M watts && exit 1
    $nobody --inh-caps +perfmon --ambient-caps +perfmon pmuring stat -a --duration 1ms -M watts
    pmuring stat --regions --format csv -- /root/shared
"""


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert not done.returncode, f"{command[-1]}\n{done.stdout[-4000:]}"
    return done.stdout


def inside(script):
    return run("unshare", "--mount", "sh", "-ec", ENTER, ROOT, script)


def documented(section):
    """The first commands of a section, for a root with no sudo and the test's first kernel."""
    text = (ROOT / CLONE[1:] / "docs/install.md").read_text()
    block = re.search(rf"## {section}\n.*?```sh\n(.*?)```", text, re.DOTALL)[1]
    block = block.replace("linux-headers-amd64", f"linux-headers-{FIRST}").replace("sudo ", "")
    lines = block.replace("apt install", "apt-get install -y").replace("\\\n", "").splitlines()
    return [f"cd {CLONE}; {line}" for line in lines]


def files():
    paths = run("find", ROOT, "-xdev", "(", "!", "-type", "d", "-o", "-name", "*pmuring*", ")")
    paths = {path.removeprefix(str(ROOT)) for path in paths.splitlines()}
    return {path for path in paths if not NOT_OURS.match(path)}


def built_for():
    return set(re.findall(r"pmuring/[\d.]+, (\S+), x86_64: installed", inside("dkms status")))


def check_second_kernel():
    assert built_for() == {FIRST}
    inside(f"apt-get install -y linux-image-{SECOND} linux-headers-{SECOND}")
    assert built_for() == {FIRST, SECOND}


def check_use():
    source = f"{CLONE}/userspace/examples"
    inside(f"cc -o /root/shared {source}/markers.c $(pkg-config --cflags --libs libpmuring)")
    assert "libpmuring-markers.so.0 => /" in inside("ldd /root/shared")
    inside(
        f"""for example in {source}/*.c; do
            cc -static -o /root/static $example $(pkg-config --static --cflags --libs libpmuring)
        done
        man -w pmuring libpmuring pmuring-metrics
        . /usr/share/bash-completion/bash_completion
        __load_completion pmuring"""
    )
    vm = TOP / "selftests/vm/run", "-k", "6.12", "--root", ROOT, "--scratch", Path.cwd() / "scratch"
    said = run(*vm, "--timeout", "600", "--", "bash", "-ec", IN_GUEST)
    assert len(re.findall(r"^\d+,\d+,,system,\d+,.*,ok,", said, re.MULTILINE)) >= 99, said
    assert "2.000  ghz" in said and "root:pmuring 666" in said, said
    assert "by rows,system,3," in said, said


def check_removal(command, before):
    inside(command)
    assert not [path for path in files() if "pmuring" in path]
    indexes = "/etc/group /etc/gshadow /etc/ld.so.cache /lib/modules/*/modules.dep"
    assert not inside(f"grep -l pmuring {indexes} || true")
    inside(f"apt-get purge -y --autoremove linux-image-{SECOND} linux-headers-{SECOND}")
    assert files() - before == set()


def test_a_clean_root_clones_the_project():
    main = debian.mirror("Debian", "DEBIAN_MIRROR")
    security = debian.mirror("Debian-Security", "DEBIAN_SECURITY_MIRROR")
    run(
        *("mmdebstrap", "--variant=apt", "--include=git,udev,pkgconf,man-db,bash-completion"),
        *('--aptopt=APT::Install-Recommends "false"', "--dpkgopt=force-unsafe-io"),
        *("--skip=cleanup/apt", "bookworm", ROOT),
        *(f"deb {main} bookworm main", f"deb {security} bookworm-security main"),
    )
    run("git", "clone", "--bare", "--no-hardlinks", TOP, ROOT / "root/origin.git")
    inside(f"git clone file:///root/origin.git {CLONE}; apt-get install -y linux-image-{FIRST}")


def test_make_install_can_be_repeated():
    global before
    prepare, install = documented("From source")
    inside(prepare)
    before = files()
    inside(install)
    inside(install)


def test_make_install_follows_a_new_kernel():
    check_second_kernel()


def test_make_install_gives_a_working_system():
    check_use()


def test_make_uninstall_leaves_nothing():
    check_removal(f"make -C {CLONE} uninstall", before)


def test_dkms_takes_the_source_tree():
    inside(f"cd {CLONE}; make; dkms install . -k {FIRST}")
    assert built_for() == {FIRST}
    inside("dkms remove $(dkms status | cut -d, -f1) --all; rm -r /usr/src/pmuring-*")


def test_lintian_accepts_the_packages():
    global before
    prepare, build, _ = documented("Debian packages")
    inside(prepare)
    before = files()
    inside(build)
    changes = next(ROOT.glob(f"{CLONE[1:]}/build/deb/*.changes"))
    run("lintian", "--allow-root", "--fail-on", "error,warning", changes)


def test_packages_install_and_keep_make_install_out():
    inside(documented("Debian packages")[2])
    assert "apt purge pmuring-dkms" in inside(f"! make -C {CLONE} install")


def test_packages_follow_a_new_kernel():
    check_second_kernel()


def test_packages_give_a_working_system():
    check_use()


def test_purging_leaves_nothing():
    check_removal("apt-get purge -y pmuring pmuring-dkms libpmuring0 libpmuring-dev", before)


if os.geteuid():
    ktap.skip_all("a chroot needs root")
ktap.main()
