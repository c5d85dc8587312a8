#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# No rate or time is given that its row cannot support.
# run: vm -m snbep -c 4 -s 2
# run-all: vm -m spr,icx -c 4 -s 2
# shellcheck source=selftests/capture/common.sh
. "$HERE/common.sh"

# The cells of a column that are more than 5% from the total's, which a steady rate must match.
strays() {
	cells "$1" | awk -v mean="$(awk -v name="$1" '$2 == name { print $1 }' log)" \
		'$1 != "" && ($1 > 1.051 * mean || $1 < 0.949 * mean)' | xargs
}

sample -a --per socket -I 10ms --duration 20ms -M uncore_ghz,membw,busy
check_eq "a run that ends on a tick has no further row" "$(cells tick | xargs)" "1 1 2 2"
for ns in 1 300 1500 5000 20000; do
	sample -a -I 10ms --duration $((20000000 + ns))ns -M uncore_ghz,membw
	check_eq "one that ends $ns ns later gives no wrong rate" \
		"$(cells tick | xargs) $(strays uncore_ghz)$(strays mem_read_GBps)" "1 2 3 "
done

sample -a -I $((20 * slowness))us --duration 100ms -e cas_count_read -M membw -- \
	sh -c 'workload 5000000 & workload 5000000 & workload 5000000; wait'
check_eq "uneven reads give no wrong rate" "$(strays mem_read_GBps)" ""
check_eq "a row has its rate unless it is skewed" \
	"$(cells mem_read_GBps | grep -c '^$')" "$(cells status skewed | wc -l)"
check_eq "and always its count" "$(cells cas_count_read | grep -c '^$')" 0
check "and most rows have both" test "$(cells status skewed | wc -l)" -lt $(($(wc -l <rows.csv) / 2))

sample -I 1ms -e cycles -- taskset -c 2 subject overdue
check_eq "a followed thread's late row has the length that its CPU measured" \
	"$(paste <(cells cycles) <(cells dt_ns) | awk '$1 > 2.01 * $2')" ""
timed check_near "which is longer by the stall" "$(cells dt_ns | sort -n | tail -1)" 1500000 450000

before=$(date +%s)
steps=(-- sh -c 'sleep 0.05; date -s "+1 hour"; sleep 0.05; date -s "-2 hours"; sleep 0.05; date -s "+1 hour"; sleep 0.05')
hours() {
	cells time_ns | awk "{ printf \"%.0f\\n\", (\$1 / 1e9 - $before + 7200) / 3600 - 2 }" | uniq | xargs
}
sample -a -I 10ms -e cycles --clock realtime "${steps[@]}"
check_match "--clock realtime follows the wall clock's jumps" "$(hours)" '^-?0 1 -1 -?0$'
record -a -I 10ms -e cycles -o steps.pmr "${steps[@]}" >/dev/null
rows steps.pmr --clock realtime
check_match "also from a capture" "$(hours)" '^-?0 1 -1 -?0$'
pmuring plot steps.pmr --clock realtime >out 2>log
check_match "which a plot's axis cannot" "$? $(<log)" '^1 .*wall clock jumped'

pmuring stat -a --total --duration 7ms -e energy-pkg -M watts --format table >out 2>log
check_match "a run too short for watts says so" "$(<log)" ' - +pkg_watts.*no watts: .*20 ms'
check_match "a total's summary counts ticks, not rows" "$(<log)" 'ticks: 0 sampled'
pmuring stat -a -I 10ms --duration 22.73ms -e cycles --format table >out 2>log
check_match "a table rounds its times" "$(tail -1 out)" '^ *0\.023 '
finish
