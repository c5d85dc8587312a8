# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# run: vm -m snbep,zen2 -c 4 -s 2
# run: vm -m adl
# run-all: vm -m skx,icx,spr,zen4 -c 4 -s 2
# run-all: vm -m lnl
# The built-ins give the values that the model's laws imply, while CPU 1 spins.
# shellcheck source=selftests/lib/ktap.sh
. ktap.sh

# measure METRICS [OPTION...]: 20 ms, from which "cell" takes values
measure() {
	pmuring record -a -I 1ms --duration 20ms -M "$1" -o run.cap --force 2>err || note "$(<err)"
	view "${@:2}"
}

view() {
	pmuring report run.cap --total --format csv "$@" >rows.csv 2>err || note "$(<err)"
}

# cell SCOPE COLUMN
cell() {
	awk -F, -v scope="$1" -v name="$2" '
		NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) column = i }
		$4 == scope { print column ? $column : "no such column" }' rows.csv
}

# expect SCOPE COLUMN EXPRESSION [TOLERANCE, else a hundredth of it]
expect() {
	local got

	got=$(cell "$1" "$2")
	check "$1 $2 is $3" awk -v got="$got" "BEGIN {
		want = $3
		exit !(got ~ /^-?[0-9]/ && (got - want)^2 <= (${4:-want / 100})^2)
	}"
}

# An event's count in each nanosecond of CPU 1.
rate() {
	echo "($(pmuvm rate 1 "$1") / 1e6)"
}

taskset -c 1 workload 100000000000 &
spinner=$!
taskset -p -c 0 $$ >/dev/null

measure ipc,ghz,busy,kernel,branch -A
expect cpu1 ipc 0.5
expect cpu1 ghz 2
expect cpu1 busy 0.65 0.35
expect cpu1 kernel_share "0.01 * $slowness" "0.01 * $slowness"
expect cpu1 branch_miss_rate 0.02
check "the recorder's CPU is in the kernel far more" awk "BEGIN { exit $(cell cpu0 kernel_share) < 0.1 }"
view --per system
expect system ghz 2
# Emulated CPUs take turns, so that one is busy at any moment.
expect system busy "1 / $(nproc --all)"

case $PMUVM_MACHINE in
adl | lnl)
	measure topdown,ipc -A
	small=$([ "$PMUVM_MACHINE" = adl ] && echo "$(rate 0x71) / 10")
	expect cpu1 frontend_bound "${small:-$(rate 0x19c) / ($(rate 0x19c) + $(rate 0x73) + \
$(rate 0x2a4) + $(rate 0x2c2))}"
	check_match "the other type has its own formula" "$(cell cpu0 frontend_bound)" '^-?[0-9]'
	view --per system
	check_eq "shares of two types are not mixed" "$(cell system frontend_bound)" ""
	expect system ipc 0.5
	;;
zen*)
	measure flops,busy -A
	busy=$(cell cpu1 busy)
	expect cpu1 gflops "$(rate "$([ "$PMUVM_MACHINE" = zen2 ] && echo 0xff03 || echo 0x1f03)") * $busy"
	;;
*)
	measure l2bw,llc,busy,watts,uncore_ghz,freq_trans -A
	expect cpu1 l2_read_GBps "64 * $(rate 0x151) * $(cell cpu1 busy)"
	expect cpu1 llc_miss_rate 0.125
	view --per socket
	expect socket0 uncore_ghz 2.4
	expect socket1 uncore_ghz 2.5
	expect socket1 pkg_watts 105 6
	expect socket0 freq_trans_share 4.4e-6 1e-7
	view --per system
	expect system uncore_ghz 2.45
	expect system pkg_watts 200 11
	;;
esac

kill $spinner
finish
