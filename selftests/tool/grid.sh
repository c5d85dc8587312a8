#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The grid holds, and every tick that gives no row is accounted for.
# run: vm
# shellcheck disable=SC2016
. "$HERE/common.sh"

read -r begin end outside < <(pmuring stat -C 0 -I 10us -e cycles --clock monotonic -o out.csv \
	-- span 2>err)
read -r ticks missed early late bad < <(rows out.csv '
	$9 ~ /partial/ { next }
	{ all += 1 + $7 + $8; bad += all != $1; offset = $2 - $1 * 10000 }
	$2 > '"$begin"' && $2 <= '"$end"' {
		ticks += 1 + $7 + $8; missed += $7; n++
		if (n <= 1000 && (n == 1 || offset < early)) early = offset
		if (n > 98000 && (!late || offset < late)) late = offset
	}
	END { printf "%d %d %.0f %.0f %d\n", ticks, missed, early, late, bad }')
check_near "rows + missed + lost are the ticks of an independent clock" "$ticks" \
	$((outside / 10000)) $((2 * slowness))
check "there are 100,000 of them" test "$ticks" -ge 100000
check_eq "each row's tick is the sum so far" "$bad" 0
timed check "under 0.1% are missed" test "$missed" -lt 100
timed check_near "the grid does not drift" "$late" "$early" 200

pmuring stat -C 0 -I 1ms -e cycles,smi -o out.csv \
	-- sh -c 'pmuvm stall 0 30000000 5000000; exec workload 20000000' 2>err
read -r count dt missed status rate < <(rows out.csv '
	$c["missed"] > 0 { n++; row = $5 " " $7 " " $9 " " int(1000 * $c["cycles"] / $5) }
	END { print n, row }')
check_eq "30 ms with interrupts off give one late row" "$count $status" "1 late"
check_near "its dt_ns says so" "$dt" 30500000 600000
check_near "its missed says so" "$missed" $((dt / 1000000 - 1)) 0
check_near "its cycle rate is ordinary" "$rate" 2000 2
check_eq "smi shows the cause, in that row alone" \
	"$(rows out.csv '$c["smi"] { print $c["smi"], $c["status"] }')" "1 late"
check_match "the summary states what sampling cost" "$(<err)" "sampler: reads took [0-9]"

# The reader stands still for longer than the ring lasts.
pmuring stat -C 0 -I 1ms -e cycles -o out.csv \
	-- bash -c 'sleep 0.01; kill -STOP $PPID; sleep 1.5; kill -CONT $PPID; sleep 0.3' 2>err
read -r count lost span status < <(rows out.csv '
	$c["lost"] > 0 { n++; row = $8 " " int($5 / 1000000 + 0.5) " " $9 } END { print n, row }')
check_eq "a full ring gives one row flagged lost" "$count $status" "1 lost"
check "it lost about a second" test "$lost" -gt 800
check_eq "lost is that row's ticks but its own" "$lost" $((span - 1))
check_eq "rows + missed + lost is still the last tick" \
	"$(rows out.csv '{ n += 1 + $7 + $8; t = $1 } END { print n - t }')" 0
check_match "the summary says so" "$(<err)" "$lost lost"

rm out.csv
pmuring stat -I 16us -e instructions:u -o out.csv -- workload 700000000 2>err &
run=$!
await test -s out.csv
kill -STOP $run
sleep 0.85
kill -CONT $run
wait $run
timed check "the ring overflows while a loop of known length runs" test "$(sum out.csv lost)" -gt 0
check_eq "its total is exact" "$(sum out.csv instructions:u)" 700000000
finish
