# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The names follow Linux 6.12: 6.1 has an older stall event for Zen 2.
# run-all: vm -m snbep,hsx,skl,spr,slm,zen4
# run-all: vm -m zen2 -k 6.12
# Each of perf's generic names counts what it does under Linux's own driver, except where Linux's
# code is not the vendor's event. events/generic.py checks those against the vendors' lists.
. ktap.sh

case $PMUVM_MACHINE in
snbep) corrected='^LLC-|^L1-dcache-(loads|stores)' ;;
hsx | slm) corrected='^LLC-.*-misses' ;;
skl) corrected='^LLC-' ;;
spr) corrected='^branch-load' ;;
zen2) corrected='^L1-icache' ;;
zen4) corrected='^L1-|^iTLB' ;;
esac

# The names in "pmuring list" that are perf's: all in lower case but for L1, LLC and TLB.
names=$(pmuring list cpu 2>/dev/null | awk '$2 == "cpu" && $1 ~ /[a-z]/ { print $1 }')
check "there are many" test "$(wc -w <<<"$names")" -ge 15

for name in $names; do
	[[ $name =~ $corrected ]] && continue
	theirs=$(perf stat -x, -e "$name:u" workload 2000000 2>&1 | cut -d, -f1)
	if [ "$name" = slots ] && [ -z "${theirs//[^0-9]/}" ]; then
		skip "$name" "perf gives no count for it on this machine"
		continue
	fi
	ours=$(pmuring stat --total --format csv -e "$name:u" -- workload 2000000 2>err | tail -n 1)
	check_near "$name" "${ours##*,}" "${theirs//[^0-9]/}" 4
done
finish
