#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Given perf's spelling of an event, pmuring and Linux's drivers must find the same boxes and
# count the same values on each. The drivers stay loaded, as they do on any real machine.
# run: vm -c 4 -s 2
# run: vm -m skl,spr,zen4
# run-all: vm -m snbep,hsx,skx,icx,adl,zen2
# run-all: vm -m hsx,skx,icx,spr,zen2,zen4 -c 4 -s 2
# run-all: vm -m skl,zen2 -c 8
# shellcheck disable=SC2016 # a program for awk
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"
# shellcheck source=selftests/model/uncore_linux.sh
. "$TOP/selftests/model/uncore_linux.sh"

pmuring_rates() {
	local event list=

	for event in "${!pmus[@]}"; do
		list+=,${pmus[event]}/${terms[event]},name=e$event/
	done
	sample -I 500ms --duration 2s --per box --total --rate -e "${list#,}"
	rows '{
		box = cell("scope")
		sub(/.*[^0-9]/, "", box)
		domain = cell("socket")
		if (cell("scope") ~ /l3/) {
			domain = caches++
			box = 0
		}
		for (i = column["status"] + 1; i <= NF; i++)
			if ($i != "")
				print i - column["status"] - 1, domain, box + 0, $i
	}'
}

events_load
linux_load
linux_rates >linux.txt
before=$(pmuvm snapshot)
pmuvm uncore forget all
pmuring_rates >pmuring.txt
check_match "pmuring takes every event at once" "$status $notes" "^0 "
check_rates "the same boxes and values as Linux" pmuring.txt linux.txt
check_eq "the registers are as perf left them" "$(pmuvm snapshot)" "$before"
check_eq "no box was reset" "$(pmuvm uncore accesses all | awk '$5')" ""
finish
