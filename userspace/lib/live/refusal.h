/* SPDX-License-Identifier: MIT */
/* A refusal from the module becomes a message with the cause and the cure. */
#ifndef PMURING_REFUSAL_H
#define PMURING_REFUSAL_H

#include "run/run.h"

/* Puts the cause and the cure into @error, and returns -@errnum. */
int pmr_refusal_explain(const struct pmr_run *run, const struct pmuring_refusal *why, int errnum,
			struct pmr_error *error);

#endif /* PMURING_REFUSAL_H */
