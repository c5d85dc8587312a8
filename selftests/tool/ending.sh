#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A run ends, and its command with it, whatever state the command is in.
# The debug kernel has no CONFIG_PROC_CHILDREN, without which only the command itself is ended.
# run: vm -m snbep -c 4 -s 2 --never-on debug
# shellcheck disable=SC2016
. "$HERE/common.sh"

echo 0 >$WATCHDOG

# cut SCRIPT [FLAGS...]: prints the status, and the seconds until nothing held the command's output.
cut() {
	local begin=${EPOCHREALTIME/./}

	timeout -s KILL 20 pmuring stat "${2---duration=500ms}" -o out.csv -- sh -c "$1" 2>err | cat
	echo "${PIPESTATUS[0]} $(((${EPOCHREALTIME/./} - begin) / 1000000))"
}

check_eq "a stopped command is ended" "$(cut 'kill -STOP $$')" "0 0"
check_eq "and may clean up" "$(cut 'trap "sleep 1; echo tidy; exit 5" TERM; kill -STOP $$' | xargs)" \
	"tidy 5 1"
check_eq "so are the children of a script" "$(cut 'sleep 30; true')" "0 0"
check_eq "also those that are stopped, or in another session" \
	"$(cut 'sh -c "sleep 30 & kill -STOP \$!; setsid sleep 30; true"; true')" "0 0"
check_eq "none of which needs a note" "$(grep -c SIGKILL err)" 0
check_eq "a command that ignores SIGTERM is killed" "$(cut 'trap "" TERM; sleep 30; true')" "0 3"
check "with a note" grep -q "note: .* after SIGTERM.*SIGKILL" err
check_eq "so is one that stops again" \
	"$(cut 'trap "kill -STOP \$\$" TERM; while :; do sleep 30; done')" "0 3"
check_eq "and a child that outlives it" "$(cut '(trap "" TERM; sleep 30; true); true')" "0 3"
sleep 0.5 &
check_eq "the end of -p ends a stopped command" "$(cut 'kill -STOP $$' -p$!)" "0 0"

timeout -s KILL 20 pmuring record -o run.pmr --duration 200ms -- sh -c 'kill -STOP $$' 2>err
check_eq "record ends one too" $? 0
(ulimit -f 8 && timeout -s KILL 20 pmuring stat -a -I 1ms -o out.csv -- sh -c 'kill -STOP $$' 2>err)
check_eq "and so does a failed write" $? 1
timeout --foreground --preserve-status -k 5 0.5 pmuring stat -o out.csv -- sh -c 'kill -STOP $$' 2>err
check_eq "a signal reaches a stopped command" $? 143

pmuring stat -o out.csv -- sh -c 'sleep 30 & echo $! >left' 2>err
check "a command that ends by itself may leave a child behind" kill "$(<left)"
sh -c 'sleep 30 & echo $! >left; exec pmuring stat -o out.csv --duration 10ms -- sleep 30' 2>err
check "a child that the tool inherited is left alone" kill "$(<left)"
finish
