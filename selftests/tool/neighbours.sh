#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A second pmuring, other tools and the firmware. No wrong number is printed as a good one.
# run: vm -m snbep -c 4 -s 2
# shellcheck disable=SC2016
. "$HERE/common.sh"

start a -C 0,1 -e cycles,ref-cycles,power/energy-pkg/
refused "a second run on the same CPU is refused, naming the first" 1 \
	"CPU 1 belong to another run, pmuring \(pid $run\)" pmuring stat -C 1,2 -- true
# Or its reader might run on CPU 3, and be counted.
taskset -pc 2 $run >/dev/null
pmuring stat -C 3 --pin -I 1ms -e instructions:u -o b.csv -- workload 5000000 2>err
check_near "one on other CPUs runs, and counts right" "$(sum b.csv instructions:u)" 5010000 10000
end $run
check_eq "the first is none the worse" "$? $(grep -c disturbed a.csv)" "0 0"

start a -a -e uncore_imc/cas_count_read/
refused "a second run on the same boxes is refused" 1 "imc.* belong to another run" \
	pmuring stat -a -e uncore_imc/cas_count_write/ -- true
end $run

start a -C 1 -e r01d1
pmuvm poke 1 0x186 0x4300c4
sleep 0.3
end $run
check_eq "a rewritten select fails the run" $? 1
check_eq "its rows are flagged and empty" \
	"$(rows a.csv '$9 ~ /disturbed/ { n++; full += $10 != "" } END { print (n > 0), full }')" "1 0"
check_eq "and the other tool's select is left to it" "$(($(pmuvm peek 1 0x186)))" $((0x4300c4))
pmuvm poke 1 0x186 0

# PCM leaves the fixed counters running when it ends.
echo 0 >$WATCHDOG
pmuvm poke all 0x38d 0x333
pmuvm poke all 0x38f 0x700000000
before=$(pmuvm snapshot)
pmuring stat -e instructions:u,ref-cycles:u -o out.csv -- workload 1000000 2>err
check_eq "what PCM leaves behind is no obstacle" \
	"$? $(sum out.csv instructions:u) $(sum out.csv ref-cycles:u)" "0 1000000 1000000"
check_eq "and is put back" "$(pmuvm snapshot)" "$before"
pmuvm poke 1 0x186 0x43412e
refused "a PCM that still runs is one" 1 "CPU 1 are in use" pmuring stat -a -- true
pmuvm poke 1 0x186 0
pmuvm poke all 0x38d 0

pmuvm firmware 1 0
pmuring stat -C 1 --pin -e r00c4:u,ref-cycles:u -o out.csv -- workload 5000000 2>err
check_near "a run works around the firmware's counter" "$(sum out.csv r00c4:u)" \
	$(($(sum out.csv ref-cycles:u) / 5)) 10
refused "and is refused if it needs that one too" 1 "CPU 1 are in use by the firmware" \
	pmuring stat -C 1 -e r01d1,r02d1,r04d1,r08d1 -- true
finish
