#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A closed pipe, a full disk or a slow reader ends or degrades a run cleanly, and says so.
# run: vm
# run-all: vm --sanitizers
# shellcheck disable=SC2016
. "$HERE/common.sh"

before=$(pmuvm snapshot)

pmuring stat -a -I 1ms --format csv -- sleep 100 2>err | head -2 >out.csv
check_match "a closed pipe ends the run and its command" "${PIPESTATUS[0]} $(<err)" \
	"^1 .*reader of standard output has gone"

mkdir small && mount -t tmpfs -o size=16k none small
pmuring stat -a -I 100us -o small/out.csv 2>err
check_match "so does a full disk" "$? $(<err)" "^1 .*small/out.csv.*([Nn]o space|full)"
umount small
(ulimit -f 8 && exec pmuring stat -a -I 100us -o out.csv 2>err)
check_match "and a limit on file size" "$? $(<err)" "^1 .*out.csv.*(too large|limit)"
pmuring stat -a --total -o /dev/full -- true 2>err
check_match "and a write that fails only at the end" "$? $(<err)" "^1 .*([Nn]o space|full)"

pmuring stat -C 0 -I 1ms --duration 5s -e tsc --format csv 2>err | { sleep 4 && cat; } >out.csv
check_eq "a slow reader is no failure" "${PIPESTATUS[0]}" 0
check_match "its loss is reported" "$(<err)" " $(sum out.csv lost) lost"
check_eq "every tick is accounted for" \
	"$(rows out.csv '$9 !~ /partial/ { n++ } { n += $7 + $8; l += $8 } END { print n, (l > 0) }')" \
	"5000 1"
check_near "and no count is lost" "$(sum out.csv tsc)" 5000000000 $((20000 * slowness))

# By the time that the process ends, more rows wait than the tool's buffer holds.
sleep 3 &
timeout 30 pmuring stat -p $! -I 100us -e instructions:u --format csv 2>err |
	while [ "$(head -c 50000 | wc -c)" != 0 ]; do sleep 0.2; done
check_eq "-p ends with the process, though the reader is never done" "${PIPESTATUS[0]}" 0

mkfifo stuck
exec 3<>stuck
pmuring stat -a -I 100us -o stuck -- bash -c 'trap "touch told; exit" TERM; sleep 9 & wait' 2>err &
sleep 1
kill $!
sleep 0.1
reads=$(pmuvm count reads)
sleep 1.1
check_eq "SIGTERM stops the sampling even while a write is stuck" "$(pmuvm count reads)" "$reads"
check "and reaches the command" test -e told
end $! TERM
sleep 0.2
check_eq "the registers and the watchdog are back after all of these" "$(pmuvm snapshot)" "$before"
finish
