/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that take a sampler through its life. */
#ifndef PMURING_CONTROL_H
#define PMURING_CONTROL_H

#include "sampler/sampler.h"

struct pmr_sampler *pmr_control_open(void);
/* The process that opened it has closed a descriptor. Others may still have one. */
void pmr_control_flush(struct pmr_sampler *sampler);
/* Ends the run, frees the rings and drops the owner's reference. */
void pmr_control_close(struct pmr_sampler *sampler);

int pmr_control_start(struct pmr_sampler *sampler, struct pmuring_start *start);
int pmr_control_stop(struct pmr_sampler *sampler);

/* The caller of these holds the sampler's mutex. */
int pmr_control_configure(struct pmr_sampler *sampler, struct pmuring_config *config);
int pmr_control_freeze(struct pmr_sampler *sampler, bool frozen);

#endif /* PMURING_CONTROL_H */
