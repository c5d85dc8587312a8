# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# KTAP output for shell tests. Source it, call the checks, and end with "finish".

ktap_count=0
ktap_failed=0
# How many times as long things may take, with a kernel or a tool that checks itself.
[[ ${PMUVM_KERNEL-} = debug || ${SANITIZE-} ]] && slowness=10 || slowness=1
echo "KTAP version 1"

note() {
	local line

	while IFS= read -r line; do
		echo "# $line"
	done <<<"$*"
}

pass() {
	echo "ok $((++ktap_count)) $1"
}

# fail NAME [WHY]
fail() {
	[ $# -lt 2 ] || note "$2"
	echo "not ok $((++ktap_count)) $1"
	ktap_failed=1
}

# skip NAME WHY
skip() {
	pass "$1 # SKIP $2"
}

skip_all() {
	echo "1..0 # SKIP $1"
	exit 4
}

on_model() {
	[ -n "${PMUVM_MACHINE-}" ]
}

# timed CHECK NAME ...: for a check that judges how long the kernel or the tool takes.
timed() {
	if ((slowness > 1)); then
		skip "$2" "it judges times, in a build that checks itself"
	else
		"$@"
	fi
}

# check NAME COMMAND...
check() {
	if "${@:2}"; then pass "$1"; else fail "$1" "failed: ${*:2}"; fi
}

# check_eq NAME ACTUAL EXPECTED
check_eq() {
	if [ "$2" = "$3" ]; then pass "$1"; else fail "$1" "got:      $2"$'\n'"expected: $3"; fi
}

# check_match NAME TEXT EXTENDED_REGEX
check_match() {
	if [[ $2 =~ $3 ]]; then pass "$1"; else fail "$1" "got:      $2"$'\n'"expected: /$3/"; fi
}

# check_near NAME ACTUAL EXPECTED TOLERANCE, all integers
check_near() {
	if [[ $2 =~ ^-?[0-9]+$ ]] && (($2 - $3 <= $4 && $3 - $2 <= $4)); then
		pass "$1"
	else
		fail "$1" "got $2, expected $3 give or take $4"
	fi
}

finish() {
	echo "1..$ktap_count"
	exit $ktap_failed
}
