# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the tool's tests share.
# shellcheck disable=SC2016,SC2034
. ktap.sh

WATCHDOG=/proc/sys/kernel/nmi_watchdog

# rows FILE PROGRAM: runs awk on a CSV's rows, with $c["name"] as a column.
rows() {
	awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) c[$i] = i; next }'"$2" "$1"
}

# sum FILE COLUMN
sum() {
	rows "$1" '{ s += $c["'"$2"'"] } END { printf "%.0f\n", s }'
}

# last FILE COLUMN
last() {
	rows "$1" '{ v = $c["'"$2"'"] } END { print v }'
}

# The last row's status. A run may end so soon after a tick that this row is rightly skewed too.
ending() {
	local status
	status=$(last "$1" status)
	(($(last "$1" dt_ns) < 5000)) && status=${status%|skewed}
	echo "$status"
}

# await COMMAND...: gives it five seconds to come true.
await() {
	local tries

	for ((tries = 0; tries < 100; tries++)); do
		"$@" && return
		sleep 0.05
	done
	return 1
}

has_rows() {
	local line

	[ -e "$1" ] && { read -r line && read -r line; } <"$1"
}

# start NAME FLAGS...: leaves a run going in the background as $run, once NAME.csv has a row.
start() {
	local spacing=(-I 10ms)

	[[ " $* " != *" -I "* ]] || spacing=()
	rm -f "$1.csv"
	pmuring stat "${spacing[@]}" -o "$1.csv" "${@:2}" 2>"$1.err" &
	run=$!
	await has_rows "$1.csv" || fail "a run starts: ${*:2}" "$(<"$1.err")"
}

# end PID [SIGNAL]: returns the run's exit status.
end() {
	kill -"${2-INT}" "$1"
	wait "$1" 2>/dev/null
}

# refused NAME STATUS REGEX COMMAND...: one line that matches, and no output.
refused() {
	local status lines

	"${@:4}" >refused.out 2>refused.err
	status=$?
	mapfile -t lines <refused.err
	if [[ $status = "$2" && ${#lines[@]} = 1 && ${lines[0]} =~ $3 && ! -s refused.out ]]; then
		pass "$1"
	else
		fail "$1" "status $status; expected $2 and /$3/"$'\n'"$(cat refused.err refused.out)"
	fi
}

as_nobody() {
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

# perf_count EVENT COMMAND...
perf_count() {
	perf stat -x, -e "$1" -- "${@:2}" 2>&1 | cut -d, -f1
}

# with_program NAME COMMAND...: for this command alone, /sbin has only ./NAME and insmod.
with_program() {
	mkdir -p sbin && cp -a "$1" sbin/ && ln -sf "$(realpath /sbin/insmod)" sbin/insmod
	# shellcheck disable=SC2016
	unshare -m sh -c 'mount --bind sbin /sbin && exec "$@"' sh "${@:2}"
}
