#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A guest has no fixed counter for slots, so they take a general one.
# run: vm -m guest-icx
# run-all: vm -m guest-spr,icx,spr
. "$HERE/common.sh"

[[ $PMUVM_MACHINE = *icx ]] && width=5 || width=6
pmuring stat -e slots:u,cycles:u,ref-cycles:u -o out.csv -- workload 1000000 2>err
check_eq "there are $width slots in a cycle" "$? $(sum out.csv slots:u)" "0 $((width * 2000000))"
finish
