/* SPDX-License-Identifier: MIT */
/* This describes a machine: the present one, one in a capture, or any model that the rules know. */
#ifndef PMURING_RUN_MACHINE_H
#define PMURING_RUN_MACHINE_H

#include "base/error.h"
#include "assign.h"
#include "models.h"

/*
 * This flag stands beside the module's PMURING_INFO_* flags. It says that someone else runs the
 * fixed counter for ref-cycles, perhaps in other modes than a run needs, and that APERF and MPERF
 * can stand in for it.
 */
#define PMR_MACHINE_PREFER_MPERF (1U << 31)

struct pmr_machine {
	struct pmr_model model;
	u32 flags; /* These are PMURING_INFO_*. */
	/* Each of the three clocks is 0 when it is unknown. */
	u64 tsc_hz;
	u64 nominal_hz;
	u64 xclk_hz; /* This is the rate of event 0x3c, umask 1. */
	/* Units and CPUs lie in the order of their numbers. A model alone has no CPUs. */
	struct pmuring_unit *units;
	unsigned int nr_units;
	struct pmuring_cpu *cpus;
	unsigned int nr_cpus;
	/* Older captures lack this list, and have only each unit's nr_failed. */
	struct pmuring_box *failed_boxes;
	unsigned int nr_failed_boxes;
};

void pmr_machine_free(struct pmr_machine *machine);

bool pmr_machine_has_core_pmu(const struct pmr_machine *machine);

/* Says why a machine has no core PMU and how to get one. Returns -ENODEV. */
int pmr_machine_no_pmu(const struct pmr_machine *machine, struct pmr_error *error);

/* Returns the first CPU that lies in a domain of an enum pmuring_scope, or NULL. */
const struct pmuring_cpu *pmr_domain_cpu(const struct pmr_machine *machine, u32 scope, u32 domain);

/* Names a box in one domain of a unit, as in "socket1.imc2", and returns @text. */
#define PMR_BOX_NAME_SIZE (PMURING_UNIT_NAME_SIZE + 32)
const char *pmr_box_name(const struct pmr_machine *machine, u32 unit, u32 domain, u32 box,
			 char text[PMR_BOX_NAME_SIZE]);

#endif /* PMURING_RUN_MACHINE_H */
