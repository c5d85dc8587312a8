#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The runner ends each boot of the debug kernel with this scan for leaked memory.
. ktap.sh

kmemleak=/sys/kernel/debug/kmemleak

rmmod pmuring
# An object is reported once it is five seconds old and two scans have found it unchanged.
sleep 6
check "the scans run" eval "echo scan >$kmemleak && echo scan >$kmemleak"
check_eq "nothing has leaked" "$(cat $kmemleak)" ""
finish
