#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Bad input gets one line with the cause and the cure, and touches nothing.
# run: vm -m snbep -c 4 -s 2
# shellcheck disable=SC2016,SC2317
. "$HERE/common.sh"

chmod 777 .
echo 0 >/sys/devices/system/cpu/cpu3/online
echo precious >kept.csv
printf '#!/bin/sh\n' >plain
writes=$(pmuvm count writes)

# The command and the file show whether anything ran or was truncated.
stat_refused() {
	refused "$1" 1 "$2" pmuring stat "${@:3}" -o kept.csv -- touch ran
}

stat_refused "a field too wide" "umask.*(wide|bits)" -e cpu/event=0x3c,umask=0x100/
stat_refused "an unknown event" "cycels.*cycles" -e cycels
yes tsc | head -1025 >long
stat_refused "too long a list" "limit of 1024 events" -e @long
stat_refused "an offline CPU" "CPU 3 is offline.*chcpu -e 3" -C 2-3
stat_refused "an offline reader" "CPU 3 is offline" -a --uncore-cpus 3 -e power/energy-pkg/
refused "readers with nothing to read" 2 "--uncore-cpus .* there is none" \
	pmuring stat --uncore-cpus 1 -o kept.csv -- touch ran
stat_refused "a CPU that does not exist" "no CPU 99: choose from 0-3" -C 99
stat_refused "a bad list of CPUs" "not a list of CPUs" -C 1,,2
stat_refused "an interval that cannot be held" "100ns cannot be held.*shortest.* is [0-9.]+us" \
	-C 0 -I 100ns
shortest=$(<refused.err)
stat_refused "an interval of days" "limit is 24h" -I 48h
stat_refused "a process that does not exist" "no process 999999" -p 999999
refused "a command that does not exist" 127 "'no-such' not found" pmuring stat -o kept.csv no-such
refused "a command that is not executable" 126 "chmod" pmuring stat -o kept.csv ./plain
refused "a file that cannot be written" 1 "no/such.csv" pmuring stat -o no/such.csv -- touch ran
refused "no permission" 1 "no permission.*chgrp" as_nobody pmuring stat -o new.csv -- touch ran
refused "no permission in a user namespace" 1 "no permission" \
	as_nobody unshare -r pmuring stat -- touch ran
chgrp 65534 /dev/pmuring
refused "a member who may not pause the watchdog" 1 "sysctl kernel.nmi_watchdog=0" \
	as_nobody pmuring stat -a -o new.csv -- touch ran

mkdir cgroup
mount -t cgroup2 none cgroup && echo +cpuset >cgroup/cgroup.subtree_control
mkdir cgroup/job && echo 0 >cgroup/job/cpuset.cpus
in_job() (
	echo "$BASHPID" >cgroup/job/cgroup.procs && exec "$@"
)
refused "pinning outside the cpuset" 1 "CPU 1 is online, but outside the cpuset" \
	in_job pmuring stat -C 1 --pin -o kept.csv -- touch ran

pmuring stat -C 0 -I 1ms -e r01d1,r02d1,r04d1,r08d1,r10d1 -M 'x={r01d1}/{r02d1}' -o kept.csv \
	-- sh -c 'echo "$0" >>passes' "it's" 2>many.err
check_eq "too many events are refused" $? 1

check_eq "no refusal wrote a register" "$(pmuvm count writes)" "$writes"
check_eq "or ran the command, or touched a file" "$(<kept.csv) $(echo ran* new*)" "precious ran* new*"

check "the passes that it offers run as they are" bash -ec "$(grep '^  pmuring' many.err) 2>err" 2>err
check_eq "each runs the command" "$(<passes)" "it's"$'\n'"it's"
check_eq "and together they count all, in files of their own" \
	"$(head -qn1 kept.[12].csv | cut -d, -f10- | tr , '\n' | sort -u | xargs)" \
	"r01d1 r02d1 r04d1 r08d1 r10d1 x"
check "the interval that it names is accepted" \
	pmuring stat -C 0 -I "${shortest##* }" --duration 1ms -o out.csv 2>err
check "a CPU outside the cpuset can be sampled" in_job pmuring stat -C 1 -o out.csv -- true 2>err
rmdir cgroup/job && echo -cpuset >cgroup/cgroup.subtree_control && umount cgroup

printf '#!/bin/sh\r\n' >dos && chmod +x dos
pmuring stat -o kept.csv ./dos 2>err
check_match "a missing interpreter is named, and the file is kept" "$? $(<kept.csv) $(<err)" \
	"^127 precious .*interpreter is missing"

echo 0 >$WATCHDOG
check "a member of the device's group needs no sudo" \
	as_nobody pmuring stat -o member.csv -- workload 100000 2>err

rmmod pmuring
refused "no module" 1 "not loaded.*sudo modprobe pmuring" as_nobody pmuring stat -- true
refused "no module, and modprobe fails" 1 "loading it failed.*pmuring doctor" pmuring stat -- true
printf '#!/bin/sh\nexec insmod %s\n' "$PMURING_KO" >modprobe && chmod +x modprobe
check "root loads the module" with_program modprobe pmuring stat -o out.csv -- true 2>err
finish
