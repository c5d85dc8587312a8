#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Rows go on while a CPU is offline, say so, and still add up.
# run: vm -m snbep -c 4 -s 2
. ktap.sh

cat >away <<'END'
online=/sys/devices/system/cpu/cpu3/online
taskset -c 3 workload 1000000
echo 0 >$online
sleep 0.02
echo 1 >$online
taskset -c 3 workload 1000000
END

# Prints the scopes whose rows, missed and lost ticks do not come to the ticks that elapsed.
unbalanced() {
	awk -F, 'NR > 1 { ticks[$4] += 1 + $7 + $8; last[$4] = $1 }
		END { for (scope in last) if (ticks[scope] != last[scope]) print scope }' "$1"
}

for per in system cpu; do
	pmuring stat -a -I 1ms --per $per -e instructions:u -o $per.csv -- sh away 2>summary
	check_eq "--per $per ends well" $? 0
	check_eq "its ticks are all accounted for" "$(unbalanced $per.csv)" ""
	check_eq "its column adds up to the total" \
		"$(awk -F, 'NR > 1 { sum += $10 } END { printf "%.0f", sum }' $per.csv)" \
		"$(awk '/instructions:u/ { gsub(",", "", $1); print $1 }' summary)"
done
check "summed rows go on without the CPU" test "$(grep -c ',system,.*paused' system.csv)" -ge 15
check_eq "its own rows have one long pause" "$(grep paused cpu.csv | cut -d, -f4)" cpu3
check "and the work on both sides of it" \
	test "$(awk -F, '$4 == "cpu3" { sum += $10 } END { printf "%.0f", sum }' cpu.csv)" -ge 2000000
finish
