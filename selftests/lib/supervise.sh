# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Runs tests on a machine with a PMU, emulated or not, each from the same clean state.
# "supervise N COMMAND..." leaves N.out, N.log, N.faults and, last, N.status in $SCRATCH.

watchdog=/proc/sys/kernel/nmi_watchdog
read -r watchdog_was <$watchdog
read -r online_was </sys/devices/system/cpu/online
modprobe msr

# Each read of this descriptor gives the next message of the kernel.
exec {kmsg}</dev/kmsg

kernel_log() {
	dd iflag=nonblock bs=8k status=none <&"$kmsg" 2>/dev/null
}

unload() {
	local try

	# perf's driver sets boxes up once, and would not notice that the model has been reset.
	[ -z "${PMUVM_MACHINE-}" ] || [ ! -e /sys/module/intel_uncore ] || rmmod intel_uncore
	for ((try = 0; try < 50; try++)); do
		[ -e /sys/module/pmuring ] || return 0
		rmmod pmuring 2>/dev/null || sleep 0.1
	done
	echo "the module is still in use 5 s after the test"
}

restore() {
	local now range cpu

	read -r now </sys/devices/system/cpu/online
	[ "$now" = "$online_was" ] || for range in ${online_was//,/ }; do
		for ((cpu = ${range%-*}; cpu <= ${range#*-}; cpu++)); do
			((cpu == 0)) || echo 1 >/sys/devices/system/cpu/cpu$cpu/online
		done
	done
	[ ! -e /sys/power/pm_test ] || echo none >/sys/power/pm_test
	read -r now <$watchdog
	[ "$now" = "$watchdog_was" ] || echo "$watchdog_was" >$watchdog
}

supervise() {
	local result=$SCRATCH/$1 folder status
	shift

	folder=$(mktemp -d)
	{
		[ -e /sys/module/pmuring ] || insmod "$PMURING_KO"
		# The test leads its own process group, so that what it leaves behind can be ended.
		set -m
		(cd "$folder" && TMPDIR=$folder exec "$@" {kmsg}<&-) </dev/null &
		set +m
		wait $!
		status=$?
		kill -KILL -- -$! 2>/dev/null
	} >"$result.out" 2>&1
	{
		unload
		[ -z "${PMUVM_MACHINE-}" ] || { pmuvm calm && pmuvm violations; }
		restore
	} >"$result.faults" 2>&1
	rm -rf "$folder"
	kernel_log >"$result.log"
	echo $status >"$result.status"
}

kernel_log >"$SCRATCH/boot.log"
