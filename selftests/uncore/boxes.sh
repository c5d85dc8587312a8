#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Boxes that fail their probe, and events that must share a box's counters and filters.
# run: vm -c 4 -s 2
# run-all: vm -m hsx,skx,icx,spr -c 4 -s 2
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

cas=0x304 cache=cha clock=0 tid=0x80000
case $PMUVM_MACHINE in
snbep | hsx) cache=cbox ;;
icx) cas=0xf04 ;;
spr) cas=0xcf05 clock=1 tid=0x10000 ;;
esac

# event NAME TERMS
event() {
	echo "uncore_$cache/$2,name=$1/"
}

check_refused "a filter that two events need differently is refused, naming both" \
	"first.*second.*filter_tid" -e "$(event first event=0x1b,tid_en=1,filter_tid=1)" \
	-e "$(event second event=0x1c,tid_en=1,filter_tid=2)"
sample --duration 20ms --per socket -e "$(event first event=0x1b,tid_en=1,filter_tid=3)" \
	-e "$(event second event=0x1c,tid_en=1,filter_tid=3),$(event plain event=0x13)"
check_rate "one that they agree on is shared" second socket1 "$(law $cache:1 $((tid | 0x1c)) 3)" 1e-3
check_rate "and spares an event that wants none" plain socket1 "$(law $cache:1 0x13)" 1e-3

# Occupancy counts only on counter 0.
events=("$(event inserts event=0x13,umask=1)" "$(event clock event=$clock)"
	"$(event occupancy event=0x11,umask=1)")
for order in "0 1 2" "1 2 0" "2 0 1"; do
	read -r a b c <<<"$order"
	sample --duration 20ms --per socket -e "${events[a]},${events[b]},${events[c]}"
	check_rate "occupancy gets its counter in the order $order" occupancy socket0 \
		"$(law $cache:0 0x111)" 1e-3
done
check_refused "two occupancy events are refused, naming both" "(occupancy.*other|other.*occupancy)" \
	-e "${events[2]},$(event other event=0x11,umask=2)"

for fault in remove ones deaf; do
	pmuvm uncore reset all
	pmuvm uncore $fault imc:1:1
	pmuvm uncore $fault $cache:0:1
	reload
	sample -I 10ms --duration 30ms --per socket -e "cas_count_read,${events[1]}"
	check_rate "$fault: a channel is left out" cas_count_read socket1 "$(law imc:1 $cas)" 1e-3
	check_rate "$fault: and so is a box of MSRs" clock socket0 "$(law $cache:0 $clock)" 1e-3
	check_match "$fault: the channel is named" "$notes" \
		"cover $(pmuvm uncore boxes imc | wc -l) of [0-9]+ boxes.*socket1.imc1"
	check_match "$fault: so is the other box" "$notes" \
		"cover $(pmuvm uncore boxes $cache | wc -l) of [0-9]+ boxes.*socket0.${cache}1"
done

pmuvm uncore remove imc
reload
check_refused "with no channel left, bandwidth is refused and not 0" \
	"every imc box failed its probe" -M membw
finish
