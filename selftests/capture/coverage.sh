#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A number covers all the CPUs, sockets and boxes that it should, or says that it does not.
# run: vm -m snbep -c 4 -s 2
# run-all: vm -m spr -c 4 -s 2
# shellcheck source=selftests/capture/common.sh
. "$HERE/common.sh"

# online 0|1 CPU...
cat >online <<'END'
state=$1
shift
for cpu; do echo "$state" >"/sys/devices/system/cpu/cpu$cpu/online"; done
END

# The statuses of the rows that match, each once.
statuses() {
	cells status "$@" | sort -u | xargs
}

sh online 0 3
sample -a --duration 20ms -I 10ms -e instructions:u,tsc -M 'cpus=n(tsc)'
check_eq "a CPU that stays offline is not missed" "$(statuses) $(cells cpus | xargs)" "ok 3 3"
check_match "nor counted in the total" "$(<log)" 'instructions:u +\(3 CPUs\)'
sample -A --duration 20ms -I 10ms -e instructions:u
check_eq "and has no rows" "$(cells scope | sort -u | xargs)" "cpu0 cpu1 cpu2"
pmuring doctor >log
check_eq "doctor passes without it" "$? $(grep FAIL log)" "0 "
for cpus in -a ""; do
	sh online 0 3
	sample $cpus --total -e instructions:u -- sh -c 'sh online 1 3; taskset -c 3 workload 50000000'
	check_near "one that comes online is counted (${cpus:-following})" \
		"$(sum instructions:u)" 50750000 750000
	check_eq "after a pause" "$(statuses)" paused

	sh online 0 3
	reload
	sample $cpus --total -e instructions:u -- sh -c 'sh online 1 3; taskset -c 3 workload 50000000'
	check_eq "one that was never online before is missing" "$? $(statuses)" "0 incomplete"
	check_match "and the summary says why" "$(<log)" 'incomplete: a CPU came online'
done

sample -a --per socket -I 10ms --duration 30ms -M membw
second=$(cells mem_read_GBps socket1 | tail -1)
sh online 0 2 3
sample -a --per socket -I 10ms -M membw -- sh -c 'sleep 0.03; sh online 1 2 3; sleep 0.03'
check_eq "a socket that comes online is counted from then on" \
	"$(printf %.1f "$(cells mem_read_GBps socket1.*,ok, | tail -1)")" "$(printf %.1f "$second")"
check_match "and was missing before" "$(cells status socket1 | head -1)" 'paused\|incomplete'
check_eq "which is not the other socket's concern" "$(cells status socket0 | grep -c incomplete)" 0
sh online 0 2 3
for seen in seen unseen; do
	[ $seen = seen ] || reload
	sample -a --total --duration 30ms -M membw,watts
	check_match "an offline socket is missing from the machine's sum ($seen)" "$(statuses)" incomplete
	check_match "and is named" "$(<log)" 'pkg_watts +\(incomplete\).*incomplete: socket1 is left out'
done
sh online 1 2 3

for left in before during; do
	[ $left = during ] || sh online 0 2 3
	record -a -I 1ms -e cas_count_read --keep-last 100ms -o $left.pmr -- \
		sh -c 'sleep 0.05; sh online 0 2 3; sleep 1; sh online 1 2 3; sleep 0.02'
	missed=$(sed -n 's/.* \([0-9]*\) missed.*/\1/p' log)
	rows $left.pmr
	total=$(sum cas_count_read)
	check_eq "a window misses no ticks of a socket that left $left the run" \
		"$missed" "$(sum missed)"
	for flags in "--per socket" "--per box" "--per socket --every 7ms" "--per socket --total"; do
		# shellcheck disable=SC2086
		rows $left.pmr $flags
		check_eq "its total is the same with $flags" "$(sum cas_count_read)" "$total"
	done
done

pmuvm uncore ones imc:0:1
reload
record -a -I 10ms --duration 30ms -e cycles -M membw -o failed.pmr
check_match "record names a box that failed" "$(<log)" 'incomplete: imc .* failed its probe: socket0.imc1'
for format in table csv jsonl perfetto; do
	pmuring report failed.pmr --format $format >out 2>log
	check_eq "every row of a $format report is incomplete" "$? $(grep -c incomplete out)" "0 3"
done
check_match "its summary names the box" "$(<log)" 'incomplete: imc .* failed its probe: socket0.imc1'
rows failed.pmr -A
check_eq "only that socket's rows lack it" "$(cells scope incomplete | sort -u)" socket0
pmuring plot failed.pmr >out 2>log
check_match "a plot shows it and names it" "$(cat out log)" 'I incomplete.*failed its probe: socket0.imc1'
sample -a --duration 10ms -e uncore_imc_0/cas_count_read/
check_eq "an event on another box lacks nothing" "$(statuses incomplete)" ""
finish
