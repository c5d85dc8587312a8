#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs each pmuring command in the code blocks of the README and the manual, page by page.
# Its busy CPUs take turns on one clock, which has no room for the examples at 10 us.
# run: vm -m snbep -c 4 -s 2 --allow "hrtimer: interrupt took"
# shellcheck disable=SC2016,SC2317
. "$HERE/common.sh"

echo 0 >$WATCHDOG

# Blocks marked "text" hold synopses. A backslash continues a line.
commands() {
	awk '/^ *```/ { inside = !inside; wanted = inside && $1 != "```text"; next }
	     !wanted { next }
	     { line = line $0 }
	     sub(/\\$/, "", line) { next }
	     { sub(/^ *(\$ )?(sudo )?/, "", line); if (line ~ /^pmuring [a-z-]/) print line; line = "" }' "$1"
}

# A run that nothing else would end gets a duration in place of its Ctrl-C.
pmuring() {
	if [[ $1 =~ stat|record && ! $* =~ \ \./|\ --\ |--duration ]]; then
		command pmuring "$1" --duration 120ms "${@:2}"
	else
		command pmuring "$@"
	fi
}

for page in "$TOP/README.md" "$TOP"/docs/*.md; do
	[ -e "$page" ] || continue
	mkdir "${page##*/}" && cd "${page##*/}" || exit
	while read -r line; do
		# Whatever the page calls the user's program, it is one that sets a marker.
		[[ $line =~ \ \./([a-z_-]+) ]] && ln -sf "$(command -v marking)" "${BASH_REMATCH[1]}"
		[[ $line =~ ^pmuring\ record.*\ -o\ ([a-z.]+) ]] && rm -f "${BASH_REMATCH[1]}"
		if (set -o pipefail && eval "$line" && wait) </dev/null >out 2>err; then
			pass "${page##*/}: ${line%% #*}"
		elif ((slowness > 1)) && grep -q "cannot be held" err; then
			skip "${page##*/}: ${line%% #*}" "its interval is too short for this kernel"
		else
			fail "${page##*/}: ${line%% #*}" "$(<err)"
		fi
	done < <(commands "$page")
	cd ..
done
check "there were some" test "$ktap_count" -gt 20
finish
