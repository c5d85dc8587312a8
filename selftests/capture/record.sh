#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# run: vm -m snbep
# run-all: vm -m snbep --sanitizers
# What record does with its file, and what it says at the end.
# shellcheck source=selftests/capture/common.sh
. "$HERE/common.sh"

brief=(-C 0 -I 1ms -e instructions:u --duration 5ms)

(umask 0 && SUDO_UID=1234 SUDO_GID=4321 record "${brief[@]}" -o 'on-%h.pmr')
check_eq "a capture is named for its host, and is its sudo caller's alone" \
	"$(stat -c '%a %u %g' "on-$HOSTNAME.pmr")" "600 1234 4321"

echo old >old.pmr
chmod 666 old.pmr
record "${brief[@]}" -o old.pmr
check_match "an existing file is refused" "$? $(<old.pmr) $(<log)" '^1 old pmuring: .*--force[^:]*$'
record -C 0 -I 1ns --force -o old.pmr
check_eq "a refused run leaves it, even with --force" "$? $(<old.pmr)" "1 old"
record -o new.pmr -- no-such-command
check_eq "a refused run leaves no new file" "$? $(compgen -G 'new*')" "127 "
ln -s old.pmr link.pmr
record "${brief[@]}" --force -o link.pmr
check_eq "--force does not write through a link" "$? $(<old.pmr)" "1 old"
record "${brief[@]}" --force -o old.pmr
check_eq "--force makes a new private file" "$? $(stat -c %a old.pmr)" "0 600"

record -C 0 -I 1ms -e instructions:u -o /dev/stdout -- sh -c 'echo noise; exit 7' | cat >piped.pmr
check_eq "the command's status is passed on" "${PIPESTATUS[0]}" 7
check "a capture through a pipe holds none of the command's output" rows piped.pmr
record -C 0 -I 1ms -e instructions:u -o - -- echo noise >redirected.pmr
check "nor does one on standard output" rows redirected.pmr
record -C 0 -I 1ms -e instructions:u -o /dev/fd/3 -- echo noise >alias.pmr 3>&1
check "by whatever name" rows alias.pmr
{
	dd oflag=nonblock count=0 status=none
	record -C 0 -I 100us -e cycles --duration 400ms -o -
} | { sleep 1 && cat; } >waited.pmr
check_eq "a pipe that does not block is waited for" "${PIPESTATUS[0]}" 0
record -C 0 -I 100us -e cycles -o - -- sleep 60 | head -c 1 >/dev/null
check_match "a closed pipe ends the run, and is named" "${PIPESTATUS[0]} $(<log)" '^1 .*Broken pipe'

record -C 0 -I 100us --duration 1s -o seven.pmr \
	-e cycles,instructions,ref-cycles,cycles:k,r02d4,branches,branch-misses
check_match "the summary counts the samples" "$(<log)" \
	"wrote seven.pmr: [0-9.]+ s, [0-9]+ samples, [0-9]+ missed, 0 lost, $(stat -c %s seven.pmr) bytes"
timed check_match "of which none is missed" "$(<log)" " (9999|10000) samples, 0 missed"
check "a sample of 7 events takes at most 96 bytes" test "$(stat -c %s seven.pmr)" -le 960000

record_start -C 0 -I 100us -e cycles -o lazy.pmr
sleep 0.3
before=$(wakeups $!)
sleep 2
check "20,000 samples wake the reader at most 20 times" test $(($(wakeups $!) - before)) -le 20
kill -STOP $!
sleep 3
kill -CONT $!
sleep 0.5
kill -INT $!
wait $!
said=$(<log)
rows lazy.pmr --total
check "a stopped reader loses samples" test "$(sum lost)" -gt 0
check_match "and the summary counts them as report does" "$said" "$(sum missed) missed, $(sum lost) lost"

record_start -C 0 -I 200ms -e cycles -o slow.pmr
sleep 2.3
kill -KILL $!
wait $! 2>/dev/null
rows slow.pmr
check_match "a slow run that is killed has reached its file" "$? $(sum dt_ns) $(<log)" \
	'^0 [12][0-9]{9} .*cut short'

mkdir small
mount -t tmpfs -o size=256k none small
record -C 0 -I 100us -e cycles -o small/full.pmr -- sleep 60
check_match "a full disk ends the run, and is named" "$? $(<log)" '^1 .*No space left'
rows small/full.pmr
check_match "what fitted can be read" "$? $(sum dt_ns) $(<log)" '^0 [1-6][0-9]{8} .*cut short'
umount small

record -C 0 -I 10ms -e branches -o bad.pmr -- \
	sh -c 'sleep 0.25; pmuvm poke 0 0x186 0x4300c0; sleep 0.05'
check_match "disturbed counters fail the run" "$? $(<log)" '^1 .*void \(disturbed\)'
pmuvm poke 0 0x186 0
rows bad.pmr
check_match "and its report, whose cells are then empty" "$? $(tail -1 rows.csv)" '^1 .*disturbed[a-z|]*,$'

record -e instructions:u -o many.pmr -- subject many 40000
rows many.pmr --regions
check_eq "the reader keeps up with markers set as fast as can be" "$(cells calls) $(cells unpaired)" "40000 0"

record -C 0 -I 7ms -e cycles --align --duration 70ms -o aligned.pmr
rows aligned.pmr --clock realtime
worst=0
for time in $(cells time_ns | head -9); do
	worst=$((time % 7000000 > worst ? time % 7000000 : worst))
done
timed check_near "--align puts each row's end just after a multiple of the interval" $worst 10001 10000
check_near "on the wall clock" $((time / 1000000000)) "$EPOCHSECONDS" 2

finish
