// SPDX-License-Identifier: GPL-2.0
/*
 * Counters that perf has left dirty.
 *
 * When perf takes an event off a counter, as it does to pause the NMI watchdog, it marks the
 * counter dirty. The next time that the CPU switches to an address space that may use rdpmc, the
 * kernel zeroes its dirty counters so that their values do not leak. It does not ask who uses
 * them by then, and that may be at any later time.
 *
 * Nothing is exported that clears the marks. So before a run, each CPU makes such a switch: a
 * worker borrows the opener's address space, which is allowed rdpmc for that moment. perf is
 * locked out from then on, and cannot mark a counter again.
 */
#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/percpu.h>
#include <linux/workqueue.h>
#include <asm/special_insns.h>

#include "compat.h"
#include "backend/dirty.h"

/* A real-time task may keep a worker off its CPU for ever. */
#define PMR_DIRTY_TIMEOUT_MS 100

/* Beside PMURING_EVENT_PRESET, this marks a preset that the caller did not ask for. */
#define PMR_EVENT_OWN_PRESET (1U << 31)

struct pmr_cleaner {
	struct work_struct work;
	struct mm_struct *mm;
	bool cleared;
};

static DEFINE_PER_CPU(struct pmr_cleaner, pmr_cleaners);
static DECLARE_COMPLETION(pmr_cleaner_done);

/* It touches no user memory, so it needs only the mm_struct and not its mappings. */
static void pmr_dirty_work(struct work_struct *work)
{
	struct pmr_cleaner *cleaner = container_of(work, struct pmr_cleaner, work);
	struct mm_struct *mm = cleaner->mm;

	atomic_inc(&mm->context.perf_rdpmc_allowed);
	/* If this CPU still has it loaded, taking it up would be no switch. */
	pmr_leave_mm();
	kthread_use_mm(mm);
	/* This stays clear, and the marks stay set, if the administrator has forbidden rdpmc. */
	cleaner->cleared = native_read_cr4() & X86_CR4_PCE;
	kthread_unuse_mm(mm);
	atomic_dec(&mm->context.perf_rdpmc_allowed);
	pmr_leave_mm();
	complete(&pmr_cleaner_done);
}

bool pmr_dirty_clear(const struct pmr_job *job, const struct cpumask *cpus)
{
	unsigned long jiffies_left = msecs_to_jiffies(PMR_DIRTY_TIMEOUT_MS);
	unsigned int cpu, pending = 0;
	bool cleared = true;

	if (!PMR_PERF_MARKS_DIRTY || !job->reserved)
		return true;
	if (!job->mm)
		return false;

	reinit_completion(&pmr_cleaner_done);
	for_each_cpu_and(cpu, cpus, cpu_online_mask) {
		struct pmr_cleaner *cleaner = per_cpu_ptr(&pmr_cleaners, cpu);

		INIT_WORK(&cleaner->work, pmr_dirty_work);
		cleaner->mm = job->mm;
		cleaner->cleared = false;
		pending += queue_work_on(cpu, system_highpri_wq, &cleaner->work);
	}
	while (pending-- && jiffies_left)
		jiffies_left = wait_for_completion_timeout(&pmr_cleaner_done, jiffies_left);
	for_each_cpu_and(cpu, cpus, cpu_online_mask) {
		struct pmr_cleaner *cleaner = per_cpu_ptr(&pmr_cleaners, cpu);

		cancel_work_sync(&cleaner->work);
		cleared &= cleaner->cleared;
	}
	return cleared;
}

/* perf leaves a counter just below its top, from where a jump to zero looks like a count. */
static u64 pmr_dirty_safe_value(const struct pmr_unit *unit)
{
	if (!(pmr_unit_flags(unit) & PMURING_UNIT_FULL_WRITE))
		return S32_MAX;
	return BIT_ULL(min_not_zero(unit->width, unit->fixed_width) - 2);
}

void pmr_dirty_preset(struct pmr_job *job, bool preset)
{
	for (unsigned int i = 0; i < job->nr_events; i++) {
		struct pmuring_event *event = &job->events[i];
		const struct pmr_unit *unit = pmr_unit_get(event->unit);

		if (event->flags & PMR_EVENT_OWN_PRESET)
			event->flags &= ~(PMURING_EVENT_PRESET | PMR_EVENT_OWN_PRESET);
		if (preset && (pmr_unit_flags(unit) & PMURING_UNIT_CORE_PMU) &&
		    !(event->flags & PMURING_EVENT_PRESET)) {
			event->flags |= PMURING_EVENT_PRESET | PMR_EVENT_OWN_PRESET;
			event->preset = pmr_dirty_safe_value(unit);
		}
	}
}
