#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Energy domains exist where they advance.
# run: vm -m snbep -c 4 -s 2
# run: vm -m btl
# run-all: vm -m spr -c 4 -s 2
# run-all: vm -m ehl,zen6
# shellcheck disable=SC2016
. "$HERE/../tool/common.sh"

reload() {
	rmmod pmuring && insmod "$PMURING_KO"
}

# joules DOMAIN: over a tenth of a second, in hundredths.
joules() {
	rm -f out.csv
	pmuring stat -a --total --per system --duration 100ms -e "power/energy-$1/" -o out.csv 2>err &&
		rows out.csv '{ printf "%.0f", 100 * $NF }'
}

# law EVENT: the same by the model's laws.
law() {
	pmuvm uncore rate power "$1" | awk '{ watts += $4 } END { print 10 * watts }'
}

check_near "the package's energy is the law's" "$(joules pkg)" "$(law 2)" $(($(law 2) / 50))
[ "$(nproc)" = 4 ] || finish

pmuvm stick all 0x619 2
reload
refused "a domain that stays at 2 is absent" 1 "energy-ram" \
	pmuring stat -a -e power/energy-ram/ -- true
pmuring stat -a --total --duration 20ms -M watts -o out.csv 2>err
check_eq "and its metric too" "$(head -1 out.csv | grep -o '\(pkg\|dram\)_watts' | xargs)" pkg_watts
check_near "the others remain" "$(joules pkg)" "$(law 2)" $(($(law 2) / 50))

pmuvm calm
pmuvm stick 2 0x619 2
pmuvm stick 3 0x619 2
reload
check "a socket on which it stays is named" grep -q "socket1.power" <(joules ram >/dev/null; cat err)

if [ "$PMUVM_MACHINE" = spr ]; then
	pmuvm calm
	reload
	check_near "one socket meters the platform, in whole joules" "$(joules psys)" "$(law 5)" 100
	pmuvm stick all 0x64d 0
	reload
	refused "or by none" 1 "energy-psys" pmuring stat -a -e power/energy-psys/ -- true
fi
finish
