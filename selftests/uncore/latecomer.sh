#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# perf starts in the middle of a run and outlives it. Nothing that it relies on is taken away.
# run: vm -c 4 -s 2
# run: vm -m adl
# run-all: vm -m hsx,icx,spr -c 4 -s 2
# run-all: vm -m skl
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

# check_outlives NAME EVENT RATE ARGUMENT...: perf counts EVENT at RATE after our run has ended.
check_outlives() {
	rm -f perf.csv started ended over
	sample_during "(perf stat -a -x ';' -e $2 -o perf.csv -- sh -c ': >started
		until [ -e ended ]; do sleep 0.01; done; sleep 0.3'; : >over) >/dev/null 2>&1 &
		until [ -e started ] || [ -e over ]; do sleep 0.01; done" "${@:4}"
	: >ended
	until [ -e over ]; do sleep 0.1; done
	# The fourth field is the time for which the boxes of all sockets ran, added up.
	check_near "$1" "$(awk -F ';' -v sockets="$(pmuvm uncore boxes power | wc -l)" \
		'NF > 4 { printf "%.0f\n", $1 * 1e9 / $4 * sockets }' perf.csv)" "$3" $(($3 / 100))
}

modprobe intel_uncore
case $PMUVM_MACHINE in
adl | skl)
	[ "$PMUVM_MACHINE" = adl ] && global=0x2ff0 arb=uncore_arb_0 || global=0xe01 arb=uncore_arb
	pmuvm poke 0 "$global" 0
	check_outlives "the global enable bit stays set for perf on another box" \
		"$arb/event=0x81,umask=1/" "$(law arb:0:0 0x181)" -e uncore_clockticks
	check_rows "and our run was not disturbed" 0
	pmuvm poke 0 "$global" 0
	sample --duration 10ms -e uncore_clockticks
	check_eq "with no such user it is cleared again" "$status $(($(pmuvm peek 0 "$global")))" "0 0"
	finish
	;;
snbep | hsx) cas=0x304 cache=cbox ;;
icx) cas=0xf04 cache=cha ;;
spr) cas=0xcf05 cache=cha ;;
esac

reads=uncore_imc_1/event=$((cas & 0xff)),umask=$((cas >> 8))/
check_outlives "perf counts on with the very event that we had" "$reads" \
	"$(law imc:all:1 "$cas")" -e cas_count_read
check_match "we have seen it come" "$status $(rows '{ print cell("status") }')" "^1 .*disturbed"

pmuvm uncore reset all
[ "$PMUVM_MACHINE" = spr ] && tid=0x10000 || tid=0x80000
filtered=uncore_${cache}_0/event=0x13,tid_en=1,filter_tid=3/
check_outlives "and with the filter that we had" "$filtered" \
	"$(law "$cache:all:0" $((tid | 0x13)) 3)" -e "uncore_$cache/event=0x1,tid_en=1,filter_tid=3/"

pmuvm uncore reset all
pmuvm uncore freeze imc
check_outlives "a box that we thawed is not frozen under it" "$reads" \
	"$(law imc:all:1 "$cas")" -e cas_count_write

if [ "$PMUVM_MACHINE" = spr ]; then
	pmuvm uncore reset all
	pmuvm uncore freeze-socket pcu
	check_outlives "nor is a socket" "$reads" "$(law imc:all:1 "$cas")" -e UNC_P_CLOCKTICKS
fi
finish
