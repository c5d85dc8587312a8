#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command, signals, and the ways in which a run ends.
# run: vm -m snbep -c 4 -s 2
# shellcheck disable=SC2016
. "$HERE/common.sh"

echo 0 >$WATCHDOG

pmuring stat -o out.csv -- sh -c 'exit 42' 2>err
check_eq "the command's status is passed on" $? 42
pmuring stat -o out.csv -- sh -c 'kill -KILL $$' 2>err
check_eq "so is the signal that ended it" $? 137

pmuring stat --format csv sh -c 'echo noise' >out.csv 2>err
check_eq "CSV on standard output moves the command's to standard error" \
	"$(grep -c noise out.csv) $(grep -cx noise err)" "0 1"
echo input | pmuring stat -a -o out.csv -- sh -c 'cat; echo errors >&2' >out 2>err
check_eq "with -o the command keeps its streams" "$(<out) $(grep -cx errors err)" "input 1"

inherited='grep -E "^(Sig(Blk|Ign)|Cpus_allowed_list)" /proc/self/status; ls /proc/self/fd'
check_eq "it inherits the caller's signals, affinity and descriptors" \
	"$(pmuring stat -C 1 -o out.csv -- sh -c "$inherited" 2>err)" "$(sh -c "$inherited" 2>err)"
check_eq "--pin confines it, and the reader keeps off its CPUs" \
	"$(pmuring stat -C 1-2 --pin -o out.csv -- sh -c \
		'awk "/Cpus_allowed_list/ { print \$2 }" /proc/$$/status /proc/$PPID/status' 2>err | xargs)" \
	"1-2 0,3"

for signal in INT TERM HUP; do
	start a -a
	end $run $signal
	check_eq "SIG$signal ends a run well" "$? $(ending a.csv) $(grep -c missed a.err)" \
		"0 partial 1"
done
start a -- sleep 100
end $run TERM
check_eq "a signal is passed on to the command" "$? $(ending a.csv)" "143 partial"
start a -- sleep 100
end $run INT
check_eq "SIGINT also ends a background command, which ignores that one" $? 143
rm a.csv
{ await has_rows a.csv && printf '\3' && sleep 0.2; } | script -qec \
	"bash -c 'pmuring stat -I 10ms -o a.csv -- sleep 100; touch next'" /dev/null >out
check_eq "Ctrl-C gives the last row and the summary, and ends the caller's script" \
	"$(ending a.csv) $(grep -c missed out) $(echo next*)" "partial 1 next*"
rm a.csv
{ await has_rows a.csv && printf '\3' && sleep 0.2; } | timeout 20 script -qec \
	"pmuring stat -I 10ms -o a.csv -- setsid sleep 100" /dev/null >out
check_eq "it also reaches a command that has left the terminal's process group" $? 130
start a -- sh -c 'trap "" TERM; sleep 3'
kill $run
sleep 1.1
check_eq "a command that ignores it does not hold up the rows" "$(ending a.csv)" partial
end $run TERM
check_eq "and a second signal ends the tool" $? 143

pmuring stat -C 0 -I 1ms --duration 20ms -o out.csv 2>err
check_eq "--duration" "$? $(grep -c ,ok, out.csv)" "0 20"
check_near "its rows cover that time" "$(sum out.csv dt_ns)" 20000000 50000
SECONDS=0
pmuring stat --duration 20ms -o out.csv -- sleep 100 2>err
check_eq "--duration ends the command, which is no failure" "$? $((SECONDS < 5))" "0 1"

mkfifo go
sh -c 'read -r _; exec workload 5000000' <>go &
target=$!
start a -p $target -e instructions:u
echo >go
wait $run
check_eq "-p ends with the process" "$? $(ending a.csv)" "0 partial"
check_near "and counts what it did since" "$(sum a.csv instructions:u)" 5020000 20000

sh -c 'sh -c "echo >born; read -r _; exec workload 5000000"; true' <>go &
target=$!
await test -e born
start a -p $target -e instructions:u
echo >go
wait $run
check_near "-p counts the children that it already has" "$(sum a.csv instructions:u)" 5020000 20000

pmuring stat -C 0 -I 2s -o slow.csv 2>err &
sleep 2.3
check "a row at a slow interval appears at once" has_rows slow.csv
end $!

pmuring stat -C 0 -I 250ms --duration 500ms --align --clock realtime -o 'on-%h-100%%.csv' 2>err
time=$(rows "on-$HOSTNAME-100%.csv" 'NR == 2 { print $2 }')
check_near "--align puts the grid on the wall clock, and %h is the host" $((time % 250000000)) 0 50000
echo precious >kept.csv
pmuring stat -I 24h --align -o kept.csv -- touch ran 2>err &
sleep 0.3
end $!
check_eq "a signal while waiting to align runs nothing" "$? $(<kept.csv) $(echo ran*)" \
	"1 precious ran*"

before=$(pmuvm count uncore-reads 1) other=$(pmuvm count uncore-reads 0)
pmuring stat -a -I 1ms --duration 50ms -e power/energy-pkg/ --uncore-cpus 1,3 -o out.csv 2>err
check_eq "--uncore-cpus chooses the readers" \
	"$(($(pmuvm count uncore-reads 1) - before >= 50)) $(($(pmuvm count uncore-reads 0) - other))" "1 0"
check "a short interval gets a note on deep sleep" grep -q "2 CPUs every 1ms.*power and turbo" err
pmuring stat -C 0 --duration 1ms -e power/energy-pkg/ -o out.csv 2>err
check "-C with no event of a CPU's own gets a note" grep -q "note: these events count the whole" err
pmuring stat -C 0 --duration 1ms -e ref-cycles -o out.csv 2>err
check_eq "a long one gets none" "$(grep note: err)" ""
check "the clocks are shown" grep -q "nominal 1.000 GHz, TSC 1.000 GHz, XCLK 100.0 MHz" err

mkdir -p modules/kvm_intel/parameters && echo Y >modules/kvm_intel/parameters/enable_mediated_pmu
unshare -m sh -c 'mount --bind modules /sys/module && exec pmuring stat -o out.csv -- true' 2>err
check "KVM's mediated PMU gets a note" grep -q "note: KVM's mediated PMU is on" err
finish
