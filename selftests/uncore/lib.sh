# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the uncore tests share. A run leaves rows.csv, and sets $status and $notes.
. ktap.sh

# sample ARGUMENT...
sample() {
	rm -f rows.csv
	notes=$(pmuring stat -o rows.csv "$@" 2>&1)
	status=$?
	[ -e rows.csv ] || : >rows.csv
}

# sample_during SCRIPT ARGUMENT...: the shell script is the workload, 50 ms from either end.
sample_during() {
	sample -a "${@:2}" -- sh -c "sleep 0.05; $1; sleep 0.05"
}

# rows PROGRAM: awk over the rows, where cell("NAME") is a column and "full" leaves out the last.
rows() {
	awk -F, '
	function cell(name) {
		if (!(name in column)) {
			print "no column " name
			exit
		}
		return $column[name]
	}
	function far(got, want, share) {
		return got == "" || got < want * (1 - share) || got > want * (1 + share)
	}
	NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
	{ full = cell("status") !~ /partial/ }
	'"$1" rows.csv
}

# check_rows NAME CONDITION: the run went well, and has rows, none of which meets the condition.
check_rows() {
	local wrong

	wrong=$(rows "$2 { if (++wrong <= 3) print } END { if (NR < 2) print \"no rows\" }")
	((status == 0)) || wrong+=" status $status: $notes"
	check_eq "$1" "$wrong" ""
}

# check_rate NAME COLUMN SCOPE RATE [SHARE]: the column's sum over the scope's time.
check_rate() {
	check_eq "$1" "$status$(rows "
	cell(\"scope\") == \"$3\" && cell(\"$2\") == \"\" { print \" an empty cell: \" \$0; exit }
	cell(\"scope\") == \"$3\" { count += cell(\"$2\"); ns += cell(\"dt_ns\") }
	END {
		rate = ns ? count * 1e9 / ns : 0
		if (!rate || far(rate, $4, ${5:-1e-4} * $slowness))
			printf \" %.1f a second, not $4\", rate
	}")" 0
}

# check_refused NAME REGEX ARGUMENT...: one message, no rows, and no register changed.
check_refused() {
	local before

	: "${2:?a refusal must be told from any other error}"
	before=$(pmuvm snapshot)
	sample --duration 10ms "${@:3}"
	[ "$(pmuvm snapshot)" = "$before" ] || status="the registers changed"
	[ ! -s rows.csv ] || status="there are rows"
	check_match "$1" "$status $notes" "^[12] pmuring: .*$2"
}

# law BOXES EVENT [FILTER]: the model's rates, added up.
law() {
	pmuvm uncore rate "$@" | awk '{ sum += $4 } END { printf "%.0f\n", sum }'
}

# readers BOXES: the CPUs that have read those boxes' counters at the ticks, since
# "pmuvm uncore forget". The start of a run may read each once on another CPU.
readers() {
	pmuvm uncore accesses "$1" | awk '
	{ cpus = NF - 5; for (i = 0; i < cpus; i++) reads[i] += ($(i + 6) > 10) }
	END { for (i = 0; i < cpus; i++) if (reads[i]) list = list "," i; print substr(list, 2) }'
}

# The module probes a die's boxes only once.
reload() {
	rmmod pmuring && insmod "$PMURING_KO"
}
