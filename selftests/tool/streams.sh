#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Where the data goes: to any file system, never into the command's output, and whichever of the
# standard descriptors are closed.
# run: vm -m snbep -c 4 -s 2
# shellcheck disable=SC2016
. "$HERE/common.sh"

echo 0 >$WATCHDOG

# The interval is short enough for a note, which must not land in the data.
brief=(-a -I 100us --duration 20ms -e cycles)

# ticks CAPTURE
ticks() {
	pmuring report "$1" --total --format csv 2>err | rows /dev/stdin '{ print $c["tick"] }'
}

pmuring record "${brief[@]}" --force -o "$SCRATCH/streams.pmr" 2>err
check_eq "a capture can be written to 9p" "$? $(ticks "$SCRATCH/streams.pmr")" "0 200"

for closed in '<&-' '>&-' '2>&-' '>&- 2>&-' '<&- >&- 2>&-'; do
	rm -f run.*
	eval "pmuring record ${brief[*]} -o run.pmr 2>err $closed"
	check_eq "record $closed" "$? $(ticks run.pmr)" "0 200"
	eval "pmuring stat ${brief[*]} --total -o run.csv 2>err $closed"
	check_eq "stat $closed" "$? $(wc -l <run.csv) $(last run.csv tick)" "0 2 200"
	eval "pmuring report run.pmr --total -o run.2.csv 2>err $closed"
	check_eq "report $closed" "$? $(wc -l <run.2.csv) $(last run.2.csv tick)" "0 2 200"

	probe="sh -c 'for fd in 0 1 2 3; do [ -e /dev/fd/\$fd ] && s=\$s\$fd; done; echo \$s >seen'"
	eval "$probe 2>err $closed"
	given=$(<seen)
	rm seen
	eval "pmuring stat -- $probe 2>err $closed"
	check_eq "the command has the descriptors that were given, $closed" "$? $(<seen)" "0 $given"
done
for words in "stat --format csv" "stat -o /dev/stdout" "record -o -"; do
	refused "$words >&- runs nothing" 1 "standard output is not open for writing" \
		sh -c "pmuring $words -- touch ran >&-"
done
for fd in 3 4 5 6; do
	refused "-o /dev/fd/$fd is never a descriptor of the tool's own" 1 "not open for writing" \
		sh -c "pmuring record -o /dev/fd/$fd -- touch ran $fd>&-"
done
check "and none of those ran the command" test ! -e ran
refused "report - <&-" 1 "standard input is closed" sh -c 'pmuring report - <&-'
refused "explain >&-" 1 "cannot write to standard output" sh -c 'pmuring explain cycles >&-'

pmuring stat -- echo payload >out 2>err
check_eq "by default the command has standard output to itself" "$? $(<out)" "0 payload"
check_eq "and the table is on standard error" "$(grep -cE '^ +(time/s +scope|[0-9.]+ +system)' err)" 2
pmuring stat --regions -- sh -c 'marking; echo payload' >out 2>err
check_eq "so are the regions" "$(<out) $(grep -c '^main ' err)" "payload 1"
pmuring stat -a --duration 1ms >out 2>err
check_eq "with no command the table is on standard output" "$(grep -c time/s out)" 1
for words in "--format table" "--format csv" "--format jsonl" "--format perfetto" "-o -" \
	"-o /dev/stdout" "-o /dev/fd/1" "-o /dev/fd/3" "-o /proc/self/fd/1" "-o out" "-o ./out"; do
	# shellcheck disable=SC2086
	pmuring stat $words -- sh -c 'echo pay""load' >out 2>err 3>&1
	check_eq "stat $words takes standard output, and the command's goes to standard error" \
		"$? $(grep -q system out && echo rows) $(grep -c payload out) $(grep -cx payload err)" \
		"0 rows 0 1"
done

refused "a capture may not share standard error with the notes" 2 "also standard error" \
	pmuring record -o /dev/stderr -- touch ran
pmuring record -o - -- touch ran >out 2>&1
check_match "by whatever name" "$? $(<out)" "^2 pmuring: .*also standard error"
refused "rows may not overwrite the notes" 2 "also standard error" \
	pmuring stat -o refused.err -- touch ran
pmuring record -o /dev/null -- true 2>/dev/null
check_eq "but both may be thrown away" "$? $(echo ran*)" "0 ran*"

pmuring record -C 0 -e r01d1,r02d1,r04d1,r08d1,r10d1 -o - -- true >out 2>err
check_eq "the passes that are offered keep -o -" "$(grep -c -e '^  pmuring record .* -o - ' err)" 2
pmuring stat -C 0 -e r01d1,r02d1,r04d1,r08d1,r10d1 -o /dev/null -- true 2>err
check_eq "and a device's name" "$(grep -c -e '^  pmuring stat .* -o /dev/null ' err)" 2
finish
