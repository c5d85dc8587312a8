#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A kernel that is locked down for confidentiality allows no sampling. That cannot be undone.
# run: vm --alone --never-on debug
. ktap.sh

lockdown=/sys/kernel/security/lockdown
mount -t securityfs securityfs "${lockdown%/*}"
[ -e $lockdown ] || skip_all "this kernel has no lockdown"

echo integrity >$lockdown
check "integrity alone allows a run" pmuring stat -a -o out.csv -- true 2>err
echo confidentiality >$lockdown
pmuring stat -a -o out.csv -- true 2>err
check_match "confidentiality refuses even root, and the tool says why" "$? $(<err)" "^1 .*locked down"
finish
