/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a guest program calls the model: CPUID, which any user may run, with EAX = PMUVM_LEAF,
 * ECX = the call, RBX = a buffer and RDX = its size. EBX comes back as PMUVM_MAGIC.
 */
#ifndef PMUVM_CALL_H
#define PMUVM_CALL_H

#define PMUVM_LEAF 0x4f504d55
#define PMUVM_MAGIC 0x4d564d50

enum pmuvm_call {
	PMUVM_CALL_CLOCK, /* EDX:EAX = virtual nanoseconds */
	PMUVM_CALL_COMMAND, /* the reply replaces the command's text; EAX = 0 if it was obeyed */
	PMUVM_CALL_STDOUT, /* to the host's */
	PMUVM_CALL_STDERR,
	PMUVM_CALL_EXIT, /* RDX = the status */
};

#endif
