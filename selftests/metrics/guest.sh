# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# run: vm -m guest-icx
# run-all: vm -m guest-spr
# A guest has no fixed counter for slots, and top-down works there all the same.
. ktap.sh

[ "$PMUVM_MACHINE" = guest-icx ] && width=5 || width=6
pmuring stat --total --format csv -M retiring,topdown -- workload 5000000 >out 2>err
check_eq "-M topdown runs" $? 0
# In millionths. The model runs two cycles in a nanosecond.
check_near "retiring is the share of $width slots a cycle" \
	"$(awk -F, 'NR == 2 { printf "%d", $10 * 1e6 }' out)" $(($(pmuvm rate 0 0x2c2) / (2 * width))) 20

pmuring stat --total --format csv -e ref-cycles:u -M ghz -- workload 5000000 >out 2>err
check_match "ghz does without the fixed counter that -e has taken" "$(tail -n 1 out)" \
	',5000000,(2|2\.00[0-9]*|1\.99[0-9]*)$'
finish
