# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# run: host --no-sanitizers
# "make install" under DESTDIR, and what it installs. debian_root.py tries a live system.
# shellcheck source=selftests/lib/ktap.sh
. ktap.sh

stage="$PWD/a stage"
prefix=$stage/opt/pmu
version=$(pmuring --version | cut -d' ' -f2)

staged() {
	make -s -C "$TOP" "$1" DESTDIR="$stage" PREFIX=/opt/pmu >make.log 2>&1 || ! note "$(<make.log)"
}

staged install
check_eq "make install" $? 0
check_eq "the files" "$(cd "$stage" && find . ! -type d ! -path '*/module/*' ! -name '*.7' | LC_ALL=C sort)" "\
./etc/udev/rules.d/60-pmuring.rules
./opt/pmu/bin/pmuring
./opt/pmu/include/libpmuring.h
$(cd "$TOP/userspace" && printf './opt/pmu/%s\n' include/libpmuring/*.h | LC_ALL=C sort)
./opt/pmu/include/pmuring.h
./opt/pmu/lib/libpmuring-markers.so.0
./opt/pmu/lib/libpmuring-markers.so.$version
./opt/pmu/lib/libpmuring.a
./opt/pmu/lib/libpmuring.so
./opt/pmu/lib/libpmuring.so.0
./opt/pmu/lib/libpmuring.so.$version
./opt/pmu/lib/pkgconfig/libpmuring.pc
./opt/pmu/share/bash-completion/completions/pmuring
./opt/pmu/share/man/man1/pmuring.1
./opt/pmu/share/man/man3/libpmuring.3
./usr/src/pmuring-$version/Kbuild
./usr/src/pmuring-$version/dkms.conf
./usr/src/pmuring-$version/uapi/pmuring.h"
check_eq "none names the stage" "$(grep -rlI "a stage" "$stage")" ""
check "the changelogs have this version" \
	test "$(grep -lE "^(## |pmuring \()$version" "$TOP"/{CHANGELOG.md,debian/changelog} | wc -l)" = 2

ln -s "$stage" root
read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=root PKG_CONFIG_PATH=root/opt/pmu/lib/pkgconfig \
	pkg-config --cflags --libs libpmuring)
for example in "$TOP"/userspace/examples/*.c; do
	check "${example##*/} compiles through pkg-config" \
		cc -o "$(basename "$example" .c)" "$example" "${flags[@]}"
done
check_eq "the one that only sets markers needs only their library" \
	"$(readelf -d markers | grep -oE 'lib[a-z-]+\.so' | xargs)" "libpmuring-markers.so libc.so"

for page in "$prefix"/share/man/man*/*; do
	name=${page##*/}
	check_eq "$name has no troff warning" "$(MANWIDTH=80 man --warnings -l "$page" 2>&1 >/dev/null)" ""
	check_match "$name has a summary" "$(lexgrog "$page")" "\"${name%.*} - ."
done

# offers WORD...: what Tab gives after the last word
offers() (
	# shellcheck source=/dev/null
	. /usr/share/bash-completion/bash_completion
	# shellcheck source=userspace/completion.bash
	. "$prefix/share/bash-completion/completions/pmuring"
	COMP_WORDS=(pmuring "$@") COMP_CWORD=$# COMP_LINE="pmuring $*"
	COMP_POINT=${#COMP_LINE}
	_pmuring pmuring 2>/dev/null
	printf '%s\n' "${COMPREPLY[@]}" | sort -u | paste -sd" "
)

skylake=(--cpu-model GenuineIntel-6-5E)
check_eq "Tab: subcommands" "$(offers re)" "record report"
check_eq "Tab: flags" "$(offers record --k)" "--keep-last"
check_eq "Tab: choices" "$(offers stat --per s)" "socket system"
check_eq "Tab: metrics" "$(offers stat "${skylake[@]}" -M ipc,top)" "ipc,topdown"
check_eq "Tab: events" "$(offers stat "${skylake[@]}" -e cycles,ref-c)" "cycles,ref-cycles"
check_eq "Tab: files" "$(offers report make.l)" "make.log"
check_eq "Tab: the command" "$(offers stat -- lexgro)" "lexgrog"

staged uninstall
check_eq "make uninstall" $? 0
check_eq "nothing is left" "$(find "$stage" ! -type d -o -name '*pmuring*')" ""
finish
