#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Eight general counters, of which only four serve the memory events.
# run: vm -m btl
# run-all: vm -m unlisted
. "$HERE/../tool/common.sh"

events=r00c4:u,r00c5:u,r4f2e:u,r412e:u,r81d0:u
pmuring stat -e $events -o out.csv -- workload 1000000 2>err
check_near "a fifth event is not put where it counts nothing" "$(sum out.csv r81d0:u)" \
	"$(pmuvm rate 0 0x81d0)" 1
finish
