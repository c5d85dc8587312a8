#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What is left out of a run is named.
# run: vm -m skx
. "$HERE/common.sh"

pmuring stat -a -e r01d1 -o out.csv -- true 2>err
check "counter 3, under TSX" grep -q "note: .*counter 3.*TSX\|note: .*TSX.*counter 3" err

rmmod pmuring
pmuvm uncore deaf imc:0:1
insmod "$PMURING_KO"
pmuring stat -a -e cas_count_read -o out.csv -- true 2>err
check_match "a box that fails its probe" "$(<err)" \
	"note: incomplete: imc totals cover [0-9] of [0-9] boxes; one that failed its probe: socket0.imc1"$'\n'
pmuring stat -a -e tsc -o out.csv -- true 2>err
check_eq "neither is named in a run that does not use it" "$(grep note: err)" ""
pmuring doctor >out
check_eq "doctor names both" "$(grep -cE '^note unit .*(socket0.imc1|counter 3)' out)" 2
pmuvm uncore reset imc:0:1
finish
