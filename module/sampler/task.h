/* SPDX-License-Identifier: GPL-2.0 */
/* Counts only while one task, or one of its threads or descendants, is running. */
#ifndef PMURING_TASK_H
#define PMURING_TASK_H

#include "sampler/sampler.h"

void pmr_task_init(void);

/*
 * These hook into the scheduler if the sampler follows a task, and out again. Detach follows a
 * failed attach too. Do not hold pmr_lock(), because tracepoints take the hotplug lock themselves.
 */
int pmr_task_attach(struct pmr_sampler *sampler, struct pmuring_refusal *why);
void pmr_task_detach(struct pmr_sampler *sampler);

bool pmr_task_follows(const struct pmr_task *task, const struct task_struct *thread);
/* Sees at the start whether the task is on a CPU that is not sampled. Hold pmr_lock(). */
void pmr_task_check_unsampled(struct pmr_sampler *sampler);
/* This is the timer callback of a ticker whose stream follows the task. */
enum hrtimer_restart pmr_task_tick(struct hrtimer *timer);

#endif /* PMURING_TASK_H */
