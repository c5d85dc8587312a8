#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the shared library offers, and what it may not use.
# run: host --no-sanitizers
. ktap.sh

library=$BUILD/libpmuring.so
include=$TOP/userspace/include
declared=$(grep -rhE '^[a-z].*\bpmuring_[a-z0-9_]+\(' "$include" | grep -v ^static |
	grep -oE 'pmuring_[a-z0-9_]+\(' | tr -d '(' | sort)

check_eq "it exports what its header declares, with a version" \
	"$(nm -D --defined-only "$library" | sed -n 's/.* T \(.*\)@@PMURING_.*/\1/p' | sort)" "$declared"
check_eq "and nothing else" "$(nm -D --defined-only "$library" | grep -vc PMURING_)" 0
check_eq "it neither prints nor exits" "$(nm -D --undefined-only "$library" |
	grep -E ' (stdout|stderr|(__)?v?printf(_chk)?|puts|perror|errx?|warnx?|exit|abort)@')" ""
for name in $declared; do
	grep -q "${name%_sized}(" "$TOP/docs/library.md" || missing+=" $name"
done
check_eq "each call is in the manual" "${missing-}" ""

for compiler in "cc -x c -std=c99" "c++ -x c++"; do
	# shellcheck disable=SC2086
	$compiler -Wall -Wextra -Wno-missing-field-initializers -Werror -I"$TOP/uapi" -I"$include" \
		"$TOP/userspace/examples/markers.c" -o markers -L"$BUILD" -lpmuring
	check_eq "a program built with $compiler runs" "$(LD_LIBRARY_PATH=$BUILD ./markers)" \
		"each cell was visited 6 times"
done
finish
