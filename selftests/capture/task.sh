#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run: vm -m snbep -c 4 -s 2
# run-all: vm -m zen2 -c 4 -s 2
# Markers, and counting one process wherever it runs.
# shellcheck source=selftests/capture/common.sh
. "$HERE/common.sh"

event=instructions:u

check "markers do nothing outside pmuring" subject marked

for scope in "" -a; do
	record $scope -I 100us -e $event --force -o marked.pmr -- taskset -c 3 subject marked
	rows marked.pmr --regions
	one=$(cells $event ^one,) two=$(cells $event ^two,)
	check_eq "regions count their calls${scope:+ with $scope}" \
		"$(cells calls ^one,) $(cells calls ^two,) $(cells calls ^outer,)" "10 10 1"
	check_near "a marked loop is counted, with its markers' cost" "$one" 1001500 1500
	check_near "two marked loops differ by their lengths" $((two - one)) 2000000 0
	check_near "a region holds those inside it" "$(cells $event ^outer,)" 4005000 5000
	rows marked.pmr
	timed check_eq "every tick has one row, and markers add none" "$(cells tick | xargs)" \
		"$(seq "$(cells tick | tail -1)" | xargs)"
done

record -e $event -o moving.pmr -- subject moving
rows moving.pmr --regions
check_match "a region that moved is flagged, and one that stayed is not" \
	"$(cells status ^moving,) $(cells moved ^moving,) $(cells moved ^still,)" 'moved.* 1 0$'
check_eq "and it gives no count" "$(cells $event ^moving,)" ""

subject noisy 1 &
neighbour=$!
perf stat -x, -e $event -o perf.csv -- subject family
wanted=$(awk -F, '/^[0-9]/ { print $1 }' perf.csv)
check_near "perf counts the family" "$wanted" 24200000 200000
record -I 1ms -e $event -o family.pmr -- subject family
rows family.pmr -A
check_near "a command that forks and migrates is counted as perf counts it" \
	"$(sum $event)" "$wanted" $((wanted / 1000))
for cpu in 0 1 2 3; do
	check_near "with its share on CPU $cpu" "$(sum $event ",cpu$cpu,")" 6200000 200000
done
rows family.pmr
timed check_eq "its rows stay on the grid" \
	"$(paste <(cells tick ,ok,) <(cells time_ns ,ok,) |
		awk '$2 < $1 * 1e6 || $2 > $1 * 1e6 + 1e5 { off++ } END { print (NR > 20), off + 0 }')" "1 0"

mkfifo go ready
subject awaiting <go >ready &
target=$!
exec {go}>go
read -r <ready
record_start -I 1ms -e $event -p $target -o attached.pmr
echo >&"$go"
wait $!
check_eq "-p ends with the process" $? 0
rows attached.pmr
check_near "and counts what it starts afterwards" "$(sum $event)" 24030000 30000
kill $neighbour

timer_interrupts() {
	awk '/LOC:/ { print $4 + $5 }' /proc/interrupts
}

taskset -pc 0 $$ >/dev/null
before=$(timer_interrupts)
record -I 100us -e $event -o asleep.pmr -- sh -c 'workload 50000000; sleep 0.25'
taken=$(($(timer_interrupts) - before))
rows asleep.pmr
timed check "every tick has its row" test "$(cells tick | wc -l)" -ge 3000
timed check_near "yet two CPUs that the command was never on take a twentieth of those interrupts" $taken 0 300

finish
