#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A virtual machine that is given one fixed counter, and no uncore.
# run: vm -m guest
. "$HERE/common.sh"

pmuring stat -e instructions:u,cycles:u -o out.csv -- workload 1000000 2>err
check_eq "cycles take a general counter" "$? $(sum out.csv instructions:u) $(sum out.csv cycles:u)" \
	"0 1000000 2000000"
check "a note says that reads may be slow" grep -q "virtual machine" err
refused "a fixed counter that it lacks is not tried" 1 "ref-cycles" pmuring stat -e ref-cycles -- true
refused "nor is the uncore" 1 "virtual machine" pmuring stat -a -e UNC_P_CLOCKTICKS -- true
check_match "doctor proves the counters that there are" "$(pmuring doctor)" "all 5 count"
finish
