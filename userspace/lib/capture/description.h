/* SPDX-License-Identifier: MIT */
/* A capture's first and last blocks hold the run's description as JSON. */
#ifndef PMURING_CAPTURE_DESCRIPTION_H
#define PMURING_CAPTURE_DESCRIPTION_H

#include "run/run.h"

/* For PMR_BLOCK_DESCRIPTION or PMR_BLOCK_END, returns the body from malloc(), or NULL. */
char *pmr_description_encode(const struct pmr_run *run, u32 block_type);

/* Fails with -EBADMSG, naming the field at fault. Free @run either way. */
int pmr_description_decode(struct pmr_run *run, u32 block_type, const char *text,
			   struct pmr_error *error);

#endif /* PMURING_CAPTURE_DESCRIPTION_H */
