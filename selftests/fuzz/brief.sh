#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each fuzz target builds, and survives its seeds and a fixed series of their mutations.
# run-all: host --no-sanitizers --timeout 1200
. ktap.sh

for target in "$HERE"/*.c; do
	target=$(basename "$target" .c)
	if make -s -C "$HERE" OUT="$PWD" LIMITS="-seed=1 -runs=3000" "run-$target" >log 2>&1; then
		check_match "$target" "$(tail -1 log)" "^Done 3000 runs"
	else
		fail "$target" "$(tail -60 log)"
	fi
done
finish
