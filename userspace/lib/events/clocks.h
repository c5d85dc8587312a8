/* SPDX-License-Identifier: MIT */
/* This works out the rates of the clocks that formulas and some events refer to. */
#ifndef PMURING_EVENTS_CLOCKS_H
#define PMURING_EVENTS_CLOCKS_H

#include "describe.h"
#include "run/machine.h"

/* Sets nominal_hz and xclk_hz from the model, tsc_hz and CPUID. Without CPUID, @ask is NULL. */
void pmr_machine_describe_clocks(struct pmr_machine *machine, pmr_cpuid_fn ask);

#endif /* PMURING_EVENTS_CLOCKS_H */
