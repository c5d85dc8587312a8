/* SPDX-License-Identifier: GPL-2.0 */
/* The handlers of the ioctls that only ask. */
#ifndef PMURING_QUERY_H
#define PMURING_QUERY_H

#include "sampler/sampler.h"

/* These are about the machine, and are called under pmr_lock(). */
int pmr_query_info(struct pmr_sampler *sampler, void *arg);
int pmr_query_unit(struct pmr_sampler *sampler, void *arg);
int pmr_query_box(struct pmr_sampler *sampler, void *arg);
int pmr_query_cpu(struct pmr_sampler *sampler, void *arg);
int pmr_query_probe(struct pmr_sampler *sampler, void *arg);

/* These are about the sampler, and need no lock. */
int pmr_query_stream(struct pmr_sampler *sampler, void *arg);
int pmr_query_status(struct pmr_sampler *sampler, void *arg);

#endif /* PMURING_QUERY_H */
