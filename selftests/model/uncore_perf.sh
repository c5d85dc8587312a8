#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Linux's drivers judge the model: perf must find every box and count the law's value on it.
# run: vm -c 4 -s 2
# run: vm -m zen2,zen4,adl
# run-all: vm -m snbep,hsx,skx,icx,spr,skl
# run-all: vm -m hsx,skx,icx,spr,zen2,zen4 -c 4 -s 2
# run-all: vm -m hsx,skx,icx,spr -c 4 -s 2 -k 6.12
# run-all: vm -m skl -c 8
# run-all: vm -m zen2 -c 4
. ktap.sh
# shellcheck source=selftests/model/uncore_linux.sh
. "$HERE/uncore_linux.sh"

law_rates() {
	local event domain box rate

	for event in "${!units[@]}"; do
		# shellcheck disable=SC2086 # the event, and perhaps a filter
		while read -r _ domain box rate; do
			((rate == 0)) || echo "$event $domain $box $rate"
		done < <(pmuvm uncore rate "${units[event]}" ${encodings[event]})
	done
}

events_load
linux_load
linux_rates >linux.txt
law_rates >law.txt
check_rates "perf counts the law's value" linux.txt law.txt
finish
