#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command line. Each case here ends before the tool looks for the device.
# run: host
. "$HERE/common.sh"

usage() {
	refused "pmuring ${*:2}" 2 "$1" pmuring "${@:2}"
}

usage "'sta' is no subcommand" sta
usage "stat has no option --frob: see 'pmuring stat --help'" stat --frob=1
usage "stat has no option -z" stat -az
usage "stat has no option --keep-last" stat --keep-last 1s
usage "-x is perf's spelling: use --format csv" stat -x,
usage "use --per socket" stat --per-socket
usage "-I needs a value" stat -I
usage "--pin takes no value" stat --pin=1
usage "-I: 'fast' is not a time" stat -I fast
usage "-I: give a time above zero" stat -I 0
usage "-I: '-5' is not a time" stat -I -5
usage "--duration: '5' is not a time.* ms s m h" stat --duration 5
usage "--format: 'xml' is not one of table.csv" stat --format xml
usage "--per: 'cp' is not one of" stat --per cp
usage "-p: '1,2' is not one process ID" stat -p 1,2
usage "leave out -a and -C" stat -p 1 -a
usage "--pin confines a command to -C" stat --pin -- true
usage "--pin confines a command to -C" stat --pin -C 0
usage "--regions needs a command" stat --regions -a
usage "-o: the name is empty" stat -o ""
usage "an argument is missing: pmuring report FILE" report
usage "'b' is one argument too many" report a b
usage "--to must come after --from" report a --from 2s --to 1s

refused "a command that does not exist" 127 "'no-such' not found" pmuring stat -- no-such
refused "flags after the command are the command's" 127 "'no-such' not found" \
	pmuring stat --format CSV no-such --frob
refused "a folder as the command" 126 "not an executable file" pmuring stat -- /
printf '#!/bin/sh\n' >here-only && chmod +x here-only
refused "a command in this folder" 127 "write ./here-only" pmuring stat here-only

pmuring >out 2>err
check_match "no arguments give the usage" "$? $(<out)$(<err)" "^2 Usage: pmuring"
check_match "--version" "$(pmuring --version)" "^pmuring [0-9]+\.[0-9]+\.[0-9]+$"
refused "help that cannot be written" 1 "No space" sh -c 'pmuring --help >/dev/full'
for name in stat record report plot list explain doctor; do
	check "--help names $name" grep -q "^  $name " <(pmuring --help)
	pmuring $name --help >out
	check_match "$name --help" "$? $(<out)" "^0 Usage: pmuring $name "
	check_eq "help $name" "$(pmuring help $name)" "$(<out)"
	undocumented=$(grep -oE '^  (-., |    )--[a-z-]+' out | grep -oE -- '--[a-z-]+' |
		while read -r flag; do grep -qe "$flag" "$TOP"/docs/*.md || echo "$flag"; done)
	check_eq "each of its flags is in the manual" "$undocumented" ""
done
finish
