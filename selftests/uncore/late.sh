#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A socket that is offline when the module loads is known, and its boxes are found when it comes.
# run: vm -c 4 -s 2
# run: vm -m spr -c 4 -s 2
# run-all: vm -m hsx,skx,icx,zen2,zen4 -c 4 -s 2
# run-all: vm -m snbep,spr -c 4 -s 2 --numa 2
# run-debug: vm -m spr -c 4 -s 2
# shellcheck source=selftests/uncore/lib.sh
. "$HERE/lib.sh"

unit=imc event=cas_count_read
case $PMUVM_MACHINE in
snbep | hsx | skx) code=0x304 ;;
icx) code=0xf04 ;;
spr) code=0xcf05 ;;
zen2) unit=df event=amd_df/event=0x7,umask=0x38,name=cas_count_read/ code=0x3807 ;;
zen4) unit=umc code=0x10a ;;
esac

# socket1 STATE: a command that takes the second socket offline or online, its last CPU first.
socket1() {
	echo "for cpu in 3 2; do echo $1 >/sys/devices/system/cpu/cpu\$cpu/online; done"
}

# check_late NAME: a module that is loaded without socket 1 ends up with the same boxes.
check_late() {
	reload
	inventory >early
	sh -c "$(socket1 0)"
	reload
	inventory >alone
	check_eq "$1: CPUs that were never online tell their socket" "$(grep ^cpu alone)" \
		"$(grep ^cpu early)"
	check_eq "$1: the first socket has its own boxes and no others" "$(grep ^box alone)" \
		"$(grep '^box .* socket 0 ' early)"
	sample_during "$(socket1 1)" -I 10ms --per socket -e "$event"
	check_rate "$1: a run goes on while the second is probed" cas_count_read socket0 \
		"$(law "$unit:0" "$code")" 1e-3
	check_eq "$1: which then has the same boxes as at loading" "$(inventory | diff - early)" ""
}

before=$(pmuvm snapshot | grep -v '^cpu')
check_late "a whole machine"
sample -I 100ms --duration 1s --per socket -e "$event,energy-pkg"
for socket in 0 1; do
	check_rate "socket $socket's traffic" cas_count_read socket$socket \
		"$(law "$unit:$socket" "$code")" 1e-3
	check_rate "socket $socket's power" energy-pkg socket$socket "$(law power:$socket 2)" 2e-3
done
sh -c "$(socket1 0); $(socket1 1)"
check_eq "a socket that returns gains no boxes" "$(inventory | diff - early)" ""
check_eq "the probes changed no register" "$(pmuvm snapshot | grep -v '^cpu')" "$before"

pmuvm uncore ones "$unit:1:0"
check_late "with a dead box"
check_match "which is known to have failed" "$(inventory | grep failed)" "socket 1 .* id 0 failed$"
pmuvm uncore reset all

if [ "$PMUVM_MACHINE" = spr ]; then
	# Granite Rapids has no UBox function to ask, so NUMA or the order of the buses decides.
	for bus in 7e fe; do
		echo 1 >/sys/bus/pci/devices/0000:$bus:00.0/remove
	done
	check_late "with no UBox"
	sample -I 10ms --duration 50ms --per socket -e "$event"
	check_rate "the late socket has its own channels" cas_count_read socket1 "$(law "imc:1" "$code")"
	echo 1 >/sys/bus/pci/rescan
fi
finish
