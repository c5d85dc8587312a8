/* SPDX-License-Identifier: MIT */
#ifndef PMURING_MARKER_H
#define PMURING_MARKER_H

/*
 * How the tool tells a command where its marker descriptor is: "FD,PID,FD", the
 * inherited one, and then the process and descriptor from which to get it again.
 */
#define PMR_MARKER_VARIABLE "PMURING_MARKER"

/* Above the descriptors that programs and shell scripts take by number. */
#define PMR_MARKER_FD_FLOOR 40

#endif /* PMURING_MARKER_H */
