# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# run: host --no-sanitizers
# The tool and the library call nothing that glibc 2.28 lacks. debian11.py builds them on 2.31.
# shellcheck source=selftests/lib/ktap.sh
. ktap.sh

OLDEST=2.28

# A program binds to the newest version of a function, but the C library keeps the older ones too.
ldd "$BUILD/pmuring" | awk '/lib[cm]\.so/ { print $3 }' | xargs nm -D --defined-only |
	sed -nE 's/.* (\w+)@+GLIBC_([0-9.]+)$/\1 \2/p' | sort -k2V | awk '!seen[$1]++' >introduced

# Prints the functions that a file needs and that came after OLDEST. The headers of an older
# library have the stat() family as inline functions, and strtol() and its kin by their own names.
too_new() {
	nm -D --undefined-only "$1" | sed -nE 's/.* (__isoc23_)?(\w+)@GLIBC_.*/\2/p' |
		grep -vxE '[fl]?stat(at)?(64)?' |
		awk -v oldest="${OLDEST#2.}" 'NR == FNR { split($2, part, "."); minor[$1] = part[2]; next }
			minor[$1] > oldest + 0' introduced - | xargs
}

echo 'int gettid(void); int main(void) { return gettid(); }' | cc -xc -o newer - 2>err ||
	skip_all "this C library is too old to have anything newer"
check_eq "a function of glibc 2.30 is found out" "$(too_new newer)" gettid
for file in pmuring libpmuring.so.0 libpmuring-markers.so.0; do
	check_eq "$file needs nothing newer than glibc $OLDEST" "$(too_new "$BUILD/$file")" ""
done
finish
