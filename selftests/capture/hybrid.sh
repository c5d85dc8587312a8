#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A number covers each type of core that it was asked for, or says that it does not.
# run: vm -m adl
# shellcheck source=selftests/capture/common.sh
. "$HERE/common.sh"

sample --total -M flops -- taskset -c 1 workload 20000000
check_eq "a metric that a type of core lacks is incomplete" "$? $(cells status)" "0 incomplete"
check_match "and the summary names the type" "$(<log)" \
	'gflops +\(incomplete\).*incomplete: the cpu_atom cores cannot count gflops'
record -M flops -o flops.pmr -- taskset -c 1 workload 20000000
rows flops.pmr --total --per system
check_match "also from a capture" "$(cells status) $(<log)" '^incomplete .*cpu_atom cores'
sample --total -e cycles -M flops -- workload 1000000
check_eq "a type that has rows of its own takes the status" "$(cells scope incomplete)" cpu_atom
sample -C 0 --total --duration 10ms -M flops
check_eq "a type that was not chosen is not missing" "$(cells status)" ok

sample -a --total --per system --duration 10ms -e cycles,cpu_core/instructions/
check_eq "nor one that the event leaves out by name" "$(cells status)" ok
sample -a --total --per system --duration 10ms -e cycles,slots
check_match "but one that lacks the event is" "$(cells status) $(<log)" \
	'^incomplete .*cpu_atom cores cannot count slots'

sample -a --total --per system -e cpu_atom/instructions/,instructions \
	-M 'share={cpu_atom/instructions/}/instructions' -- taskset -c 1 workload 20000000
check_eq "a formula agrees with the cells beside it" "$(printf %.6f "$(cells share)")" \
	"$(awk "BEGIN { printf \"%.6f\", $(cells cpu_atom/instructions/) / $(cells instructions) }")"
finish
