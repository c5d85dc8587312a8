#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A total covers every box that there is, or says which it lacks, and names none in vain.
# run: vm -m icx,spr
# run: vm -m skl -c 10
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

case $PMUVM_MACHINE in
icx)
	sample --duration 10ms -e cas_count_read
	check_eq "unused channels are no failure" "$status $(inventory | grep -c failed)" "0 0"
	pmuvm uncore deaf imc:0:1
	reload
	sample --duration 10ms -e cas_count_read
	check_match "a dead one is" "$notes" "cover 7 of 8 boxes.*: socket0.imc1"$'\n'

	pmuvm uncore reset imc
	pmuvm uncore wire imc:0:2 1
	pmuvm uncore deaf imc:0:1
	reload
	check_eq "also where its controller has three, as on Ice Lake-D" \
		"$(inventory | grep failed)" "box imc socket 0 domain 0 id 1 failed"

	pmuvm uncore reset imc
	pmuvm uncore wire imc:0:9 0
	pmuvm uncore wire imc:0:10 0
	reload
	sample --duration 10ms -e cas_count_read
	check_rate "a part with six channels counts them" cas_count_read system "$(law imc 0xf04)"
	check_eq "and lacks none" "$(inventory | grep failed)" ""
	;;
spr)
	pmuvm uncore unlist iio:0:6
	reload
	sample --duration 10ms --per box -e uncore_iio/event=1/
	check_eq "the table has a gap" "$(grep -c ^1, rows.csv)" 11
	sample --duration 10ms --per box -e uncore_iio_free_running/ioclk/
	check_rate "the last stack's free counters are read" uncore_iio_free_running/ioclk/ \
		socket0.iio_free_running11 "$(law iio_free_running:0:11 0x10ff)" 1e-3
	;;
skl)
	sample --duration 10ms -e uncore_cbox/event=0x34,umask=0x8f/
	check_match "slices at no known address are named" "$notes" "cover 8 of 10 boxes"
	;;
esac
finish
