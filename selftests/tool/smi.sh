#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every CPU sees each SMI, so a column that adds up CPUs says so in its name.
# run: vm -c 4 -s 2
. ktap.sh

# one_smi ARGUMENT...: the column's name, and each row's cell.
one_smi() {
	pmuring stat --total -e smi -o out.csv "$@" -- sh -c 'pmuvm stall all 50000; sleep 0.01' 2>notes
	awk -F, '{ print $NF }' out.csv | xargs
}

check_eq "one CPU counts one" "$(one_smi -C 1)" "smi 1"
check_eq "so does each" "$(one_smi -a -A)" "smi 1 1 1 1"
check_eq "a socket's sum is named as one" "$(one_smi -a --per socket)" "smi_cpu_sum 2 2"
check_eq "and the machine's" "$(one_smi -a)" "smi_cpu_sum 4"
check_match "also in the summary" "$(<notes)" " 4 +smi_cpu_sum"
finish
