/* SPDX-License-Identifier: MIT */
/* This machine, as the module describes it. */
#ifndef PMURING_MACHINE_H
#define PMURING_MACHINE_H

#include "describe.h"
#include "run/run.h"

/*
 * In a machine's flags, beside the module's own: someone else runs the fixed counter for
 * ref-cycles, perhaps in other modes than a run needs, and APERF and MPERF can stand in.
 */
#define PMR_MACHINE_PREFER_MPERF (1U << 31)

/* Opens the device, loading the module first if @load and we may. Returns the descriptor. */
int pmr_device_open(bool load, struct pmr_error *error);

int pmr_machine_read(struct pmr_machine *machine, int device, struct pmr_error *error);

/* Both at once, loading nothing: for those who can do with a model alone when it fails. */
int pmr_machine_live(struct pmr_machine *machine, struct pmr_error *error);

/* Sets the nominal frequency and the reference clock's, given the model and the TSC's rate. */
void pmr_machine_describe_clocks(struct pmr_machine *machine, pmr_cpuid_fn *ask);

bool pmr_machine_has_core_pmu(const struct pmr_machine *machine);

/* Says why a machine has no core PMU and how to get one. Returns -ENODEV. */
int pmr_machine_no_pmu(const struct pmr_machine *machine, struct pmr_error *error);

/* The first CPU that lies in a domain of an enum pmuring_scope, or NULL. */
const struct pmuring_cpu *pmr_domain_cpu(const struct pmr_machine *machine, u32 scope, u32 domain);

/* Such as "socket1.imc2", for a box in one domain of a unit. Returns @text. */
#define PMR_BOX_NAME_SIZE (PMURING_UNIT_NAME_SIZE + 32)
const char *pmr_box_name(const struct pmr_machine *machine, u32 unit, u32 domain, u32 box,
			 char text[PMR_BOX_NAME_SIZE]);

#endif /* PMURING_MACHINE_H */
