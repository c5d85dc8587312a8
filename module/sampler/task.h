/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMURING_TASK_H
#define PMURING_TASK_H

#include "sampler/sampler.h"

int pmr_task_init(void);
void pmr_task_uninit(void);

/*
 * Hook into the scheduler if the sampler follows a task, and out again.
 * Not under pmr_lock(): tracepoints take the hotplug lock themselves.
 */
int pmr_task_attach(struct pmr_sampler *sampler, struct pmuring_refusal *why);
void pmr_task_detach(struct pmr_sampler *sampler);

/* Under pmr_lock(), at the start: sees whether the task is on a CPU that is not sampled. */
void pmr_task_survey(struct pmr_sampler *sampler);

/* On its CPU with interrupts off, when a stream that follows the task is attached. */
void pmr_task_arrive(struct pmr_stream *stream);
enum hrtimer_restart pmr_task_tick(struct hrtimer *timer);

#endif /* PMURING_TASK_H */
