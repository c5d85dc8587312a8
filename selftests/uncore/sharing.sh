#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Boxes that others use, have left frozen, or change under a run.
# run: vm -c 4 -s 2
# run-all: vm -m hsx,skx,icx,spr -c 4 -s 2
# shellcheck disable=SC2016 # programs for awk and sh
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

# From Sapphire Rapids on, a select needs no enable bit, and perf sets none.
foreign=0x400102 cas=0x304 cache=cha
case $PMUVM_MACHINE in
snbep | hsx) cache=cbox ;;
icx) cas=0xf04 ;;
spr) foreign=0x102 cas=0xcf05 ;;
esac
memory=(--per socket -e cas_count_read)

# check_flagged NAME SCRIPT ARGUMENT...: the script spoils socket 1's counts in mid-run.
check_flagged() {
	sample_during "sleep 0.2; $2; sleep 0.2" -I 20ms --per socket "${@:3}"
	check_eq "$1" "$status $(rows '
	{ value = $(column["status"] + 1); flagged = cell("status") ~ /disturbed|fault/ }
	flagged != (value == "") || flagged && cell("socket") == 0 { print }
	!flagged { rate = value / cell("dt_ns") }
	!flagged && !(cell("socket") in first) { first[cell("socket")] = rate }
	!flagged && full && far(rate, first[cell("socket")], 0.01) { print }
	END { print flagged }')" "1 1"
}

before=$(pmuvm snapshot) hasty=$(pmuvm count hasty-selects)
sample -I 1ms --duration 10ms -M membw,uncore_ghz,freq_trans \
	-e "uncore_$cache/event=0x1,tid_en=1,filter_tid=3/"
check_eq "a run restores every register" "$status $(pmuvm snapshot)" "0 $before"
check_eq "and chooses each event before it enables it" "$(pmuvm count hasty-selects)" "$hasty"
sample_during 'kill -KILL $PPID' "${memory[@]}" 2>/dev/null
sleep 0.1
check_eq "so does one that is killed" "$status $(pmuvm snapshot)" "137 $before"

pmuvm uncore rewrite imc:1:1 3 $foreign
check_refused "a box that another tool uses is refused by name" "socket1.imc1 .*in use" "${memory[@]}"
sample --duration 10ms -e uncore_imc_0/cas_count_read/,UNC_P_CLOCKTICKS
check_rows "the other boxes stay free" 0
pmuvm uncore reset imc
if [ "$PMUVM_MACHINE" != spr ]; then
	pmuvm uncore rewrite imc 3 $((foreign & 0xffff))
	before=$(pmuvm snapshot)
	sample --duration 10ms "${memory[@]}"
	check_eq "a select left behind disabled is no use, and is put back" \
		"$status $(pmuvm snapshot)" "0 $before"
	pmuvm uncore reset imc
fi

sample_during 'pmuring stat --duration 10ms -e cas_count_write 2>second; echo $PPID >first
	pmuring stat --duration 10ms -e UNC_P_CLOCKTICKS,energy-pkg >/dev/null 2>&1; echo $? >third' \
	"${memory[@]}" -e energy-pkg
check_match "a second sampler is told who has the box" "$(<second)" "[^0-9]$(<first)([^0-9]|$)"
check_eq "one on other units runs beside it" "$status $(<third)" "0 0"

pmuvm uncore freeze imc:1
pmuvm uncore freeze-socket pcu:0
before=$(pmuvm snapshot | grep -v frozen=)
sample -I 10ms --duration 50ms "${memory[@]}"
check_rate "a socket that a killed tool left frozen counts" cas_count_read socket0 "$(law imc:0 $cas)"
check_rate "and so do frozen boxes" cas_count_read socket1 "$(law imc:1 $cas)"
check_eq "which are frozen again afterwards" "$(pmuvm snapshot | grep -v frozen=)" "$before"
pmuvm uncore reset all

check_flagged "a box frozen in mid-run is flagged" "pmuvm uncore freeze imc:1:1" "${memory[@]}"
pmuvm uncore reset all
if [ "$PMUVM_MACHINE" != snbep ]; then
	check_flagged "a socket frozen in mid-run is flagged" "pmuvm uncore freeze-socket pcu:1" \
		"${memory[@]}"
	pmuvm uncore reset all
	check_flagged "and a second sampler does not hide that by thawing it" \
		"pmuvm uncore freeze-socket pcu:1
		pmuring stat --duration 1ms -e UNC_P_CLOCKTICKS >/dev/null 2>&1" "${memory[@]}"
	pmuvm uncore reset all
else
	# Intel's manual describes the box control in this way.
	pmuvm uncore write-only all
	reload
	check_flagged "so is a channel whose freeze bit does not read back" \
		"pmuvm uncore freeze imc:1:1" "${memory[@]}"
	check_flagged "and such a box with no clock counter" "pmuvm uncore freeze cbox:1:1" \
		-e uncore_cbox/event=0x13,name=inserts/
	pmuvm uncore reset all
	reload
fi
check_flagged "a rewritten filter is flagged" "pmuvm uncore filter $cache:1:1 5" \
	-e "uncore_$cache/event=0x1,tid_en=1,filter_tid=3,name=filtered/"
pmuvm uncore reset all
check_flagged "a rewritten select is flagged" \
	"for n in 0 1 2 3; do pmuvm uncore rewrite imc:1:1 \$n $foreign; done" "${memory[@]}"
check_match "and is left to its new owner" "$(pmuvm uncore state imc:1:1)" "( $foreign){4}"
pmuvm uncore reset all
check_flagged "a box that vanishes is flagged" "pmuvm uncore remove imc:1:1" "${memory[@]}"
pmuvm uncore reset all

modprobe intel_uncore
said=$(perf stat -a -e uncore_imc_1/event=0x2/ -o /dev/null \
	pmuring stat --duration 10ms "${memory[@]}" 2>&1)
check_match "a box that perf is counting on is refused" "$said" "^pmuring: .*socket0.imc1 .*in use"
finish
