/* SPDX-License-Identifier: MIT */
/* These functions describe this machine as the module sees it. */
#ifndef PMURING_MACHINE_H
#define PMURING_MACHINE_H

#include "run/machine.h"

int pmr_machine_read(struct pmr_machine *machine, int device, struct pmr_error *error);

/* Opens the device for that, and loads no module. Its callers can do with a model alone. */
int pmr_machine_live(struct pmr_machine *machine, struct pmr_error *error);

#endif /* PMURING_MACHINE_H */
