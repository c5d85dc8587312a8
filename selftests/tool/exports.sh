#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the shared library offers, and what it may not use.
# run: host --no-sanitizers
. ktap.sh

library=$BUILD/libpmuring.so.0
include=$TOP/userspace/include
declared=$(grep -rhE '^[a-z].*\bpmuring_[a-z0-9_]+\(' "$include" | grep -vE '^(static|typedef)' |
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

# link NAME SOURCE ARGUMENT...
link() {
	cc -D_GNU_SOURCE -I"$TOP/uapi" -I"$include" -I"$TOP/selftests/lib" \
		-isystem "$LINUX/tools/testing/selftests" -L"$BUILD" -o "$@"
}

# Prints the libraries that a program loads, but for the C library's own.
loaded() {
	ldd "$1" | grep -oE '^\s*lib(pmuring|pfm|json|deflate)[a-z-]*' | LC_ALL=C sort | xargs
}

export LD_LIBRARY_PATH=$BUILD
check_eq "a program that only sets markers loads one small library" \
	"$(loaded ./markers)" libpmuring-markers
check "and links statically with no other" \
	link static "$TOP/userspace/examples/markers.c" -static -lpmuring
link runs "$TOP/userspace/examples/library.c" -lpmuring
check_eq "one that only opens runs loads the rest" "$(loaded ./runs)" \
	"libdeflate libjson-c libpfm libpmuring"

# Before the markers had a library of their own, -lpmuring meant the large one.
link old "$HERE/release_0_1.c" "$library"
check_eq "a program of release 0.1.0 finds each call in that library, with its old version" \
	"$(nm -D --undefined-only old | grep -c 'pmuring_.*@PMURING_0\.1$') $(loaded ./old)" \
	"19 libdeflate libjson-c libpfm libpmuring"

echo 'int pmuring_trigger(void); int plugin(void) { return pmuring_trigger(); }' >plugin.c
echo '#include <libpmuring.h>
int plugin(void);
int main(void) { return pmuring_region_begin(pmuring_version()) | plugin(); }' >both.c
link plugin.so plugin.c -shared -fPIC "$library"
link both both.c "$PWD/plugin.so" -lpmuring
check_eq "with both libraries, and a plugin that knows only the large one, markers have one state" \
	"$(LD_DEBUG=bindings ./both 2>&1 |
		sed -nE 's/.* to .*\/([^ ]+) .*`pmuring_(region_begin|trigger).*/\1/p' | xargs)" \
	"libpmuring-markers.so.0 libpmuring-markers.so.0"
finish
