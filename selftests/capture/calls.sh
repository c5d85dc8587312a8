#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Regions count every call, or say that they did not, and their rates are the program's.
# run: vm -m snbep -c 4 -s 2
# shellcheck source=selftests/capture/common.sh
. "$HERE/common.sh"

slices() {
	grep -c "\"name\":\"$1\"" t.json
}

pmuring stat -o t.json -- taskset -c 1 subject many 20000 2>log
check_eq "a live trace has every call" "$? $(slices many) $(slices 'lost markers')" "0 20000 0"
record -o all.pmr -- taskset -c 1 subject many 20000
pmuring report all.pmr -o t.json 2>log
check_eq "and so has a capture's" "$? $(slices many)" "0 20000"

# The reader stands still until the program has ended, so no marker comes after the loss.
# shellcheck disable=SC2016
record -e cycles -o end.pmr -- sh -c 'kill -STOP $PPID; taskset -c 1 subject many 70000; kill -CONT $PPID'
rows end.pmr --regions
check_match "calls that are lost at the end are missed" "$(cells calls) $(cells status) $(<log)" \
	'^65535 lost.* 8930 lost, whose calls'
pmuring report end.pmr -o t.json 2>log
check_match "in a trace too" "$(slices many) $(slices 'lost markers') $(<log)" '^65535 1 .* 8930 lost'
head -c $(($(stat -c %s end.pmr) / 2)) end.pmr >half.pmr
rows half.pmr --regions
check_match "a capture that is cut among its markers has only part of the calls" "$(cells status)" ^partial

sample -C 0 --regions -e cycles -- subject touring 100
check_match "calls on CPUs that are not sampled are missed" "$(cells calls) $(cells status)" '^100 incomplete'
record -C 0 -e cycles -o tour.pmr -- subject touring 100
rows tour.pmr --regions
check_match "from a capture too" "$(cells calls) $(cells status)" '^100 incomplete'
pmuring report tour.pmr -o t.json 2>log
check_eq "and in a trace" "$(slices 'markers on other CPUs')" 1

# The emulator's CPUs take turns, and together run one instruction a nanosecond.
sample --regions -e instructions -M 'mips=instructions/dt/1e6,cpus=n(instructions)' -- subject team 10
timed check_near "a region's rate is that of all its threads" "$(printf %.0f "$(cells mips)")" 1000 30
check_eq "over as many CPUs as were in it" "$(printf %.0f "$(cells cpus)")" 4

sample --regions -e cycles -- subject many 1
check_eq "the summary does not take a call's length for a marker's cost" "$(grep -c cost: log)" 0
finish
