# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts that record have in common. Whatever the tool says goes to ./log.
# shellcheck source=selftests/lib/ktap.sh
. ktap.sh

record() {
	pmuring record "$@" 2>log
}

# Records in the background, as $!, and returns once the run has begun.
# Returns once the tool sleeps in epoll_wait().
record_start() {
	pmuring record "$@" 2>log &
	until grep -qsE '^(232|281) ' "/proc/$!/syscall" || ! kill -0 $!; do
		sleep 0.02
	done
}

# sample FLAGS runs stat, and writes rows.csv.
sample() {
	pmuring stat -o rows.csv "$@" >/dev/null 2>log
}

# The module looks for CPUs and boxes anew.
reload() {
	rmmod pmuring && insmod "$PMURING_KO"
}

# rows CAPTURE [FLAGS] writes rows.csv.
rows() {
	pmuring report "$@" -o rows.csv 2>log
}

# cells COLUMN [PATTERN] prints that column of the lines of rows.csv that match.
cells() {
	awk -F, -v name="$1" -v pattern="${2-}" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; next }
		at && $0 ~ pattern { print $at }' rows.csv
}

sum() {
	cells "$@" | awk '{ sum += $1 } END { if (NR) printf "%.0f\n", sum }'
}

# How often a process has gone to sleep.
wakeups() {
	awk '/^voluntary_ctxt/ { print $2 }' "/proc/$1/status"
}
