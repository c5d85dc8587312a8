#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run: vm -m snbep
# run: vm -m snbep --sanitizers
# The flight recorder.
# shellcheck source=selftests/capture/common.sh
. "$HERE/common.sh"

# The ring goes round several times before the stall.
stalled=$(record -C 0 -I 10us -e cycles --keep-last 50ms -o stall.pmr -- subject stalling 400)
rows stall.pmr --clock monotonic
timed check_near "the program's trigger writes a window of the length asked for" "$(sum dt_ns)" 50000000 20000
timed check_near "that ends at the trigger" $(($(cells time_ns | tail -1) - stalled)) 20200000 300000
read -r length missed time < <(paste <(cells dt_ns) <(cells missed) <(cells time_ns) | sort -n | tail -1)
timed check_near "its longest row is the stall" "$length" 205000 15000
timed check_near "with the ticks that it missed" "$missed" 19 1
timed check_near "when it was planted" $((time - stalled)) 300000 100000

pmuring plot stall.pmr -o stall.svg
# The stall is 30 ms into the 50 that 1096 pixels show, from pixel 76.
timed check_eq "the plot shades it in both panels" "$(grep -o "rgb(253, 210, 143)' points = '[0-9]*" stall.svg |
	awk -F"'" '$3 > 720 && $3 < 740' | wc -l)" 2
timed check "and shows a row of 200 µs" grep -q '200 µs' stall.svg
rows stall.2.pmr
check_match "the window at exit has a file of its own" "$? $(cells status | tail -1)" '^0 partial(\|late)?(\|skewed)?$'
timed check_match "and ends on time" "$(cells status | tail -1)" '^partial(\|skewed)?$'

resident() {
	awk '/^VmRSS/ { print $2 }' "/proc/$1/status"
}

window() {
	kill -USR1 "$1"
	until grep -q "wrote $2" log || ! kill -0 "$1"; do
		sleep 0.05
	done
}

echo mine >w.3.pmr
record_start -C 0 -I 1ms -e cycles --keep-last 100ms --force -o w.pmr
sleep 0.5
before="$(wakeups $!) $(resident $!)"
sleep 10
check_eq "the reader sleeps in fixed memory" "$(wakeups $!) $(resident $!)" "$before"
window $! w.pmr
sleep 1
window $! w.2.pmr
sleep 1
kill -INT $!
wait $!
check_eq "no window takes another file's place" "$? $(echo w.*) $(<w.3.pmr)" \
	"0 w.2.pmr w.3.pmr w.4.pmr w.pmr mine"
last=10000
for file in w.pmr w.2.pmr w.4.pmr; do
	rows $file
	check_eq "$file holds 100 rows that come after the last one's" \
		"$(cells tick ,ok, | wc -l) $(($(cells tick | head -1) > last))" "100 1"
	last=$(cells tick | tail -1)
done

record -I 1ms -e instructions:u --keep-last 1s -o short.pmr -- workload 7000000
rows short.pmr
check_eq "a run shorter than the window is kept whole" "$(sum instructions:u)" 7000000

record -I 100us -e instructions:u --keep-last 5ms -o idle.pmr -- sleep 0.25
rows idle.pmr
timed check_near "a window is no longer for a command that slept through its start" "$(sum dt_ns)" 5050000 60000

for ms in 170 0; do
	record -e instructions:u --keep-last 50ms -o sudden$ms.pmr -- subject sudden $ms
	rows sudden$ms.pmr
	timed check_near "a window holds the work just before a trigger at $((ms + 10)) ms" \
		"$(sum instructions:u)" 10200000 200000
	timed check_near "and ends there" "$(cells time_ns | tail -1)" $(((ms + 13) * 1000000)) 3000000
done

record -I 1ms -e instructions:u --keep-last 50ms -o far.pmr -- subject twice 300
rows far.2.pmr --regions
check_eq "markers that were lost before a window are not its loss" \
	"$(cells calls) $(cells status | grep -c lost) $(grep -c 'lost,' log)" "1 0 0"
record -I 1ms -e instructions:u --keep-last 1s -o near.pmr -- subject twice 300
check_eq "record counts them for the windows that reach back to them" \
	"$(sed -n 's/.*wrote \(.*\.pmr\):.*/\1/p; s/.*earlier window was written: //p' log | xargs)" \
	"near.pmr near.2.pmr 10 near.3.pmr 10"
rows near.2.pmr --regions
check_match "and so does report" "$(cells calls) $(cells status)" '^1 lost'

record -I 1ms -e instructions:u --keep-last 10s -o many.pmr -- subject many 70000
check_match "record says that markers were overwritten" "$(<log)" "all markers only from ([0-9]+ns)"
from=${BASH_REMATCH[1]}
rows many.pmr --regions
check_match "and so does report" "$(cells calls) $(cells status) $(<log)" '^65536 lost.*add --from'
rows many.pmr --regions --from "$from"
check_match "whose sums are whole from then on" "$(cells calls) $(cells status)" '^65536 (ok|shared)$'

finish
