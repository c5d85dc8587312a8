#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Two loops of known lengths differ by exactly that many user instructions, as under perf.
# run: pmu -m snbep,zen2
# run-all: vm -m slm,zen4
# run: vm -m snbep -c 4 -s 2
# run: vm -m snbep --append nmi_watchdog=0
# run: vm -m snbep -c 4 -s 2 --append nmi_watchdog=0
. "$HERE/common.sh"

short=3000000 long=7654321
cpu=$(($(nproc) - 1))
workload=$(command -v workload)
# Silicon adds an instruction or so for each interrupt, and has other processes: 0.1% there.
on_model && tolerance=0 || tolerance=$((long / 1000))

# With one CPU the reader is counted too. This makes it take the same path each time.
steady=(setarch -R chrt --reset-on-fork --fifo 1)

count() {
	"${steady[@]}" pmuring stat -e instructions:u -o out.csv "${@:2}" -- "$workload" "$1" 2>err || note "$(<err)"
	sum out.csv instructions:u
}

differs() {
	check_near "$1" $(($(count $long "${@:2}") - $(count $short "${@:2}"))) $((long - short)) \
		"$tolerance"
}

differs "a command alone" -I 100us
check_near "its count is the whole loop" "$(sum out.csv instructions:u)" $short "$tolerance"
# A longer loop must not give a reader that is counted more rows to write.
((cpu)) && interval=100us || interval=10s
differs "all on its CPU" -C "$cpu" --pin -I "$interval"
check_near "perf agrees" \
	$(($(perf_count instructions:u workload $long) - $(perf_count instructions:u workload $short))) \
	$((long - short)) "$tolerance"

if [ "${PMUVM_MACHINE-}" = snbep ]; then
	pmuring stat -C 0 -I 100us -e cycles,instructions,ref-cycles,cycles:k,r02d4 --format csv \
		-- workload $short >out.csv 2>err
	check_eq "the main job's header" "$(head -1 out.csv)" \
		tick,time_ns,socket,scope,dt_ns,read_ns,missed,lost,status,cycles,instructions,ref-cycles,cycles:k,r02d4
	check_near "its raw event counts at its own rate" "$(sum out.csv r02d4)" \
		$(($(sum out.csv ref-cycles) * $(pmuvm rate 0 0x4302d4) / 1000000)) 200
	check_eq "its last row is partial" "$(ending out.csv)" partial
fi
finish
