/* SPDX-License-Identifier: MIT */
/* What the user is told about a live run: why it was refused, or what to know about it. */
#ifndef PMURING_REFUSAL_H
#define PMURING_REFUSAL_H

#include "run/run.h"

/* Puts the cause and the cure into @error, and returns -@errnum. */
int pmr_refusal_explain(const struct pmr_run *run, const struct pmuring_refusal *why, int errnum,
			struct pmr_error *error);

/* Gives the notices for a run that has started. */
void pmr_run_notices(const struct pmr_run *run, struct pmr_error *error);

/* Whether KVM hands the counters straight to its guests. */
bool pmr_kvm_mediates(void);

#endif /* PMURING_REFUSAL_H */
