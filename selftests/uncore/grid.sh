#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Core, uncore and energy on one fine grid, on a two-socket Sandy Bridge-EP with slow registers.
# run: vm -c 4 -s 2
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

# off_law SOCKET SHARE: the condition that a row's bandwidth is further from the law than that.
off_law() {
	echo "cell(\"socket\") == $1 &&
		(far(cell(\"mem_read_GBps\"), $(law "imc:$1" 0x304) * 64e-9, $2) ||
		 far(cell(\"mem_write_GBps\"), $(law "imc:$1" 0xc04) * 64e-9, $2))"
}

pmuvm slow uncore 1000
sample -a -I $((100 * slowness))us --per socket -e UNC_P_FREQ_TRANS_CYCLES,UNC_P_CLOCKTICKS -M ghz,membw,watts \
	-M 'trans=UNC_P_FREQ_TRANS_CYCLES/UNC_P_CLOCKTICKS' -- workload $((30000000 * slowness))

# Busy CPUs take turns on one clock, which can delay a read by some microseconds, and by far
# more while the command is being started. The rates of those first rows are judged all the same.
timed check_rows "100 us holds with accesses of 1 us" 'full && cell("tick") > 40 &&
	(cell("status") !~ /^(ok|skewed)$/ || cell("missed") + cell("lost") ||
	 far(cell("dt_ns"), 1e5, 0.15))'
check_rows "a skewed row has no bandwidth" \
	'cell("status") ~ /skewed/ && cell("mem_read_GBps") cell("mem_write_GBps") != ""'
timed check_eq "and most rows are not skewed" \
	"$(rows '{ ok += cell("status") == "ok" } END { print (ok > NR / 2 ? "most" : ok " of " NR) }')" most
timed check_eq "both sockets have a row on every tick" "$(rows '
	full && cell("tick") > 40 && cell("tick") <= 300 { rows[cell("scope")]++ }
	END { print rows["socket0"], rows["socket1"] }')" "260 260"
check_rows "rows say how long their reads took" 'full && cell("read_ns") < 1000'
check_rows "the cores' frequency stands beside the uncore's counts" 'far(cell("ghz"), 2, 0.01)'
for socket in 0 1; do
	scope="cell(\"scope\") == \"socket$socket\""
	check_rate "socket $socket: the PCU's clock" UNC_P_CLOCKTICKS socket$socket \
		"$(law pcu:$socket 0)" 1e-3
	check_rate "socket $socket: transitions, by select bit 21" UNC_P_FREQ_TRANS_CYCLES \
		socket$socket "$(law pcu:$socket 0x200000)" 0.02
	check_rows "socket $socket: any other row's bandwidth is within 5%" \
		"cell(\"status\") !~ /skewed/ && $(off_law $socket 0.05)"
	# Power is unknown until two of RAPL's refreshes lie twenty rows apart, which may take four.
	timed check_rows "socket $socket: watts without zeros and spikes" "$scope &&
		cell(\"status\") !~ /skewed/ && (cell(\"tick\") > 41 || cell(\"pkg_watts\") != \"\") &&
		(far(cell(\"pkg_watts\"), $(law power:$socket 2), 0.05) ||
		 far(cell(\"dram_watts\"), $(law power:$socket 3), 0.05))"
done
check_rows "a tiny ratio is printed in full" 'cell("UNC_P_FREQ_TRANS_CYCLES") > 0 &&
	far(cell("trans"), cell("UNC_P_FREQ_TRANS_CYCLES") / cell("UNC_P_CLOCKTICKS"), 1e-4)'
check_match "and so is its total" "$notes" ' [45]\.[0-9]{3}e-06  trans'
timed check_match "the run says that it changes power and turbo" "$notes" "power and turbo"

check_refused "an interval that the reads do not fit is refused" "[0-9.]+ ?us" -I 5us -M membw
shortest=$(grep -oE '[0-9.]+ ?us' <<<"$notes" | tail -n 1)
sample -I "${shortest// /}" --duration 20ms --per socket -M membw
# The scheduler's tick, which four CPUs take in turns on one clock, can outlast such an interval.
timed check_near "the interval that it names holds for 97% of the ticks" \
	"$(rows '{ n += 1 + cell("missed") + cell("lost") } END { print int(100 * (NR - 1) / n) }')" 100 3
pmuvm slow uncore 0

sample -I 1ms --duration 100ms --per socket -M membw
timed check_rows "on a quiet machine each row is as long as the interval" \
	'cell("status") != "ok" || far(cell("dt_ns"), 1e6, 0.01)'
timed check_rows "and has the true bandwidth" "$(off_law 0 0.005) || $(off_law 1 0.005)"

sample -I 1s --duration 1s -M watts
check_eq "a slow run says nothing of sleep" "$status $(grep -c turbo <<<"$notes")" "0 0"

sample_during "pmuvm uncore state pcu:0 >state" -e UNC_P_FREQ_TRANS_CYCLES
check_match "FREQ_TRANS_CYCLES is 0x600000, as in Intel's list" "$(<state)" " 0x600000( |$)"

# Each counter is made to carry into its upper half between two reads of one sample.
for half in 0 1; do
	pmuvm uncore reset imc
	pmuvm uncore preset imc $((2 ** 32 - 600000))
	pmuvm uncore tear imc $half
	sample -I 100us --duration 16ms --per box -e cas_count_read
	check_rows "a carry after a read of half $half does not tear" \
		'full && (cell("cas_count_read") == "" || cell("cas_count_read") > 60000)'
	check_rate "and the total is exact" cas_count_read socket1.imc3 "$(law imc:1:3 0x304)" 1e-3
	# One channel's slow read can cover the next one's carry. A reader may skip the upper half.
	((half)) || check_near "the channels met such carries" \
		"$(pmuvm uncore tears imc | awk '$4' | wc -l)" 8 4
done
finish
