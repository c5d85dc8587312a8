#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The ABI's structures have no hidden padding, so 32-bit callers see the same layout.
# run: host --no-sanitizers
. ktap.sh

header=$TOP/uapi/pmuring.h

sizes() {
	sed -n 's/^struct \(pmuring_[a-z_]*\) {$/int \1 = sizeof(struct \1);/p' "$header" |
		cc "$1" -Wpadded -Werror -idirafter "/usr/include/$(cc -print-multiarch)" \
			-include "$header" -S -o - -x c - | awk '$1 == ".long" { print $2 }' | xargs
}

check_match "no structure is padded" "$(sizes -m64)" '^([0-9]+ ){15,}[0-9]+$'
check_eq "32-bit sizes are the same" "$(sizes -m32)" "$(sizes -m64)"
finish
