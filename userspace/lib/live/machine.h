/* SPDX-License-Identifier: MIT */
/* This machine, as the module describes it. */
#ifndef PMURING_MACHINE_H
#define PMURING_MACHINE_H

#include "run/machine.h"

/* Opens the device, loading the module first if @load and we may. Returns the descriptor. */
int pmr_module_open(bool load, struct pmr_error *error);

int pmr_machine_read(struct pmr_machine *machine, int device, struct pmr_error *error);

/* Both at once, loading nothing: for those who can do with a model alone when it fails. */
int pmr_machine_live(struct pmr_machine *machine, struct pmr_error *error);

#endif /* PMURING_MACHINE_H */
