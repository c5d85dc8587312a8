#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# doctor gives the cure for each obstacle.
# run: vm
# run-all: vm --append highres=off --alone
# shellcheck disable=SC2016
. "$HERE/common.sh"

# cure NAME REGEX COMMAND...
cure() {
	"${@:3}" >out 2>&1
	check_match "$1" "$? $(<out)" "^1 .*FAIL $2"
}

if grep -q highres=off /proc/cmdline; then
	cure "no high-resolution timers" "timers +they fire only every .*highres=off" pmuring doctor
	refused "a run says so too" 1 "without high-resolution timers" pmuring stat -a -I 100us -- true
	finish
fi

cure "permissions" "permission +no permission.*chgrp" as_nobody pmuring doctor
check "no event list" grep -q "No event list .*git clone" out
chgrp 1 /dev/pmuring
cure "the device's group" "permission .*usermod -aG daemon" as_nobody pmuring doctor
chgrp 65534 /dev/pmuring
if [ "$(<$WATCHDOG)" = 1 ]; then
	cure "the watchdog" "watchdog .*sysctl kernel.nmi_watchdog=0" as_nobody pmuring doctor
	pmuvm poke all 0x38d 0
	cure "a watchdog that reads 1 and does not run" \
		"watchdog .*does not run: run 'sudo sysctl" as_nobody pmuring doctor
	cure "the same for root" "watchdog .*does not run: these tests restart it" pmuring doctor
	check_match "which has cured it" "$(pmuring doctor)" "ok +watchdog +on"
	echo 0 >$WATCHDOG
	check_match "one that was left off" "$(pmuring doctor)" "note +watchdog +off.*nmi_watchdog=1"
	echo 1 >$WATCHDOG
fi
cure "perf" "neighbours .*perf.* \(pid [0-9]+\)" perf stat -e cycles -o /dev/null -- pmuring doctor
start a -a
cure "another run" "neighbours .*another run, pmuring \(pid $run\)" pmuring doctor
check "which keeps the watchdog off" grep -q "^note watchdog" out
end $run
pmuvm dead 2
cure "a counter that is stuck" "counters +cpu: general counter 2 stays at 0 on CPU 0" pmuring doctor
pmuvm calm

# From here on the machine's files and programs are mocks, in a mount namespace.
rmmod pmuring
release=$(uname -r)
mkdir -p bin modules lib efi/efi/efivars dkms
printf '#!/bin/sh\n[ -e built ] || exit 1\n[ $1 = -n ] && echo /x/pmuring.ko || cat signer\n' >modinfo
printf '#!/bin/sh\necho "$2 is $(cat key)"\n' >bin/mokutil
chmod +x modinfo bin/mokutil
mocked() {
	PATH=$PWD/bin:$PATH with_program modinfo sh -c 'mount --bind modules /lib/modules &&
		mount --bind lib /var/lib && mount --bind efi /sys/firmware && exec pmuring doctor'
}

cure "missing headers" "headers +missing: run 'sudo apt install linux-headers-${release//+/.}'" mocked
check "never installed" grep -q "^FAIL build .*not built for $release.*sudo make install" out
mkdir -p "modules/$release/build" lib/dkms/pmuring/1/source
touch "modules/$release/build/Makefile"
cure "not built for this kernel" "build .*sudo dkms autoinstall" mocked
check "with the headers there" grep -q "^ok   headers" out

touch built signer
printf '\6\0\0\0\1' >efi/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
echo "not enrolled" >key
cure "a key that is not enrolled" "signature .*sudo mokutil --import /var/lib/dkms/mok.pub" mocked
mkdir -p lib/shim-signed/mok && touch lib/shim-signed/mok/MOK.der
cure "Ubuntu's key" "signature .*--import /var/lib/shim-signed/mok/MOK.der" mocked
echo "already in the enrollment request" >key
cure "a key that awaits the reboot" "signature .*awaits.*reboot" mocked
echo "already enrolled" >key
cure "an unsigned module" "signature .*unsigned" mocked
echo "DKMS module signing key" >signer
mocked >out
check "a signed one" grep -q "^ok   signature" out
finish
