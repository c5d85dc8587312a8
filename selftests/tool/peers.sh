#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# PCM and LIKWID write the registers themselves, before and during a run.
# run: vm -m zen2
# run-all: vm -m skl --alone --timeout 900
# shellcheck disable=SC2016
. "$HERE/common.sh"

modprobe msr || skip_all "no msr driver"
echo on >/sys/module/msr/parameters/allow_writes
echo 0 >$WATCHDOG

if [ "$PMUVM_MACHINE" = zen2 ]; then
	name=likwid
	peer() {
		likwid-perfctr -M 0 -f -c 0 -g "$(printf 'RETIRED_INSTRUCTIONS:PMC%d\n' 0 1 | paste -sd,)" "$@"
	}
	all=r00c2,r00c3,r00c4,r00c0,r0076,r00c8
else
	name=pcm
	peer() {
		PCM_NO_PERF=1 PCM_KEEP_NMI_WATCHDOG=1 pcm-core -e cpu/umask=0x41,event=0x2e/ -- "$@"
	}
	all=r01d1,r02d1,r04d1,r08d1
fi

printf '#!/bin/sh\npmuring stat -C 0 -e %s -o out.csv -- true 2>err; echo $? >status\n' $all >inner
chmod +x inner
peer ./inner >peer.out 2>&1
check_match "$name first: a run that needs its counters is refused, naming it" \
	"$(<status) $(<err)" "^1 pmuring: the counters of CPU 0 are in use, probably by ($name|lua)"

if [ $name = likwid ]; then
	printf '#!/bin/sh\nkill -KILL $PPID\n' >killer
	chmod +x killer
	peer ./killer >peer.out 2>&1
	sleep 0.1
	refused "after a killed likwid the advice names its -f" 1 "likwid-perfctr's -f" \
		pmuring stat -C 0 -e $all -- true
	peer true >peer.out 2>&1
	check "the advice works" pmuring stat -C 0 -e $all -o out.csv -- true 2>err
fi

start a -C 0 -e branches,instructions
peer workload 1000000 >peer.out 2>&1
end $run
check_eq "$name during a run: it fails" $? 1
check_eq "some rows are flagged, and the rest are right" "$(rows a.csv '
	$9 ~ /disturbed|fault/ { flagged++; wrong += $10 != ""; next }
	{ d = 5 * $10 - $11; wrong += d * d > 1e6 }
	END { print (flagged > 0), wrong + 0 }')" "1 0"
finish
