# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Counts the events of uncore_events.txt through Linux's own drivers.
# A file of rates has lines of "EVENT DOMAIN BOX RATE": EVENT indexes the arrays below, and RATE
# is in counts a second or watts.

units=() pmus=() terms=() encodings=()
pmu_folder=/sys/bus/event_source/devices

events_load() {
	local machines unit pmu term encoding

	while read -r machines unit pmu term encoding; do
		[[ ,$machines, == *,$PMUVM_MACHINE,* ]] || continue
		units+=("$unit") pmus+=("$pmu") terms+=("$term") encodings+=("$encoding")
	done <"$TOP/selftests/model/uncore_events.txt"
}

linux_load() {
	case $PMUVM_MACHINE in
	zen*) modprobe -a amd_uncore rapl ;;
	*) modprobe -a intel_uncore rapl ;;
	esac
}

# Boxes are spelled out, because perf would take uncore_imc to mean uncore_imc_free_running too.
linux_events() {
	local event box boxes list=

	for event in "${!pmus[@]}"; do
		boxes=("$pmu_folder/${pmus[event]}"{,_[0-9]*})
		# A unit with one box has no number.
		[[ ${pmus[event]} != *_0 ]] || boxes+=("$pmu_folder/${pmus[event]%_0}")
		for box in "${boxes[@]}"; do
			[ -e "$box" ] || continue
			box=${box##*/}
			list+=,$box/${terms[event]},name=e${event}_${units[event]}_${box#"${pmus[event]}"}/
		done
	done
	echo "${list#,}"
}

# Each event is divided by its own running time. Linux numbers UMCs across the machine.
linux_rates() {
	perf stat -a -A -x, -o perf.csv -e "$(linux_events)" sleep 2 || return
	awk -F, -v cpus="$(nproc)" -v sockets="$(pmuvm uncore boxes power | wc -l)" '
	/^CPU/ && $2 > 0 {
		cpu = substr($1, 4)
		parts = split($4, name, "_")
		domain = int(name[2] == "l3" ? cpu / 2 : cpu * sockets / cpus)
		box = name[2] == "umc" ? name[parts] % 8 : name[parts]
		scale = name[2] == "power" ? 2 ^ -32 : 1
		printf "%d %d %d %.3f\n", substr(name[1], 2), domain, box, $2 * scale * 1e9 / $5
	}' perf.csv
}

# check_rates WHAT GOT WANTED: a result for each unit. A box on one side only is a failure too.
# Energy is known to a millisecond in two seconds, and the rest to some microseconds.
check_rates() {
	local unit why

	while read -r unit why; do
		check_eq "$1: $unit" "$why" ""
	done < <(awk -v units="${units[*]}" -v terms="${terms[*]}" -v slowness="${slowness:?}" '
	function blame(key, text,    part) {
		split(key, part, " ")
		if (++faults[unit[part[1] + 1]] <= 4)
			why[unit[part[1] + 1]] = why[unit[part[1] + 1]] \
				sprintf("%s in box %d:%d %s; ", term[part[1] + 1], part[2], part[3], text)
	}
	BEGIN { count = split(units, unit, " "); split(terms, term, " ") }
	FILENAME == ARGV[1] { got[$1 " " $2 " " $3] = $4; next }
	{
		key = $1 " " $2 " " $3
		seen[$1 + 1] = 1
		slack = $4 * slowness * (unit[$1 + 1] == "power" ? 1e-3 : 1e-4) + ($4 > 200) * 0.6
		if (!(key in got))
			blame(key, "is missing")
		else if (got[key] - $4 > slack || $4 - got[key] > slack)
			blame(key, "gave " got[key] ", not " $4)
		delete got[key]
	}
	END {
		for (key in got)
			if (got[key] > 0)
				blame(key, "should not count")
		for (i = 1; i <= count; i++)
			if (!(i in seen))
				blame(i - 1, "has nothing to compare with")
		for (i = 1; i <= count; i++)
			if (!told[unit[i]]++)
				print unit[i], why[unit[i]]
	}' "$2" "$3")
}
