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
#include <linux/kthread.h>
#include <linux/workqueue.h>
#include <asm/special_insns.h>

#include "compat.h"
#include "backend/dirty.h"

/* A real-time task may keep a worker off its CPU for ever. */
#define PMR_DIRTY_TIMEOUT_MS 100

/* Beside PMURING_EVENT_PRESET, this marks a preset that the caller did not ask for. */
#define PMR_EVENT_OWN_PRESET (1U << 31)

/* These serve one call of pmr_dirty_clear() at a time. */
static DEFINE_PER_CPU(struct work_struct, pmr_dirty_works);
static DECLARE_COMPLETION(pmr_dirty_done);
static struct mm_struct *pmr_dirty_mm;
static atomic_t pmr_dirty_cpus; /* This many have not been cleared. */

/* It touches no user memory, so it needs only the mm_struct and not its mappings. */
static void pmr_dirty_work(struct work_struct *work)
{
	struct mm_struct *mm = pmr_dirty_mm;

	atomic_inc(&mm->context.perf_rdpmc_allowed);
	/* If this CPU still has it loaded, taking it up would be no switch. */
	pmr_leave_mm();
	kthread_use_mm(mm);
	/* If the administrator has forbidden rdpmc, this bit is clear and the marks stay. */
	if (native_read_cr4() & X86_CR4_PCE)
		atomic_dec(&pmr_dirty_cpus);
	kthread_unuse_mm(mm);
	atomic_dec(&mm->context.perf_rdpmc_allowed);
	pmr_leave_mm();
	complete(&pmr_dirty_done);
}

bool pmr_dirty_clear(const struct pmr_job *job, const struct cpumask *cpus)
{
	unsigned long jiffies_left = msecs_to_jiffies(PMR_DIRTY_TIMEOUT_MS);
	unsigned int cpu, pending = 0;

	if (!PMR_PERF_MARKS_DIRTY || !job->reserved)
		return true;
	if (!job->mm)
		return false;

	pmr_dirty_mm = job->mm;
	atomic_set(&pmr_dirty_cpus, 0);
	reinit_completion(&pmr_dirty_done);
	for_each_cpu_and(cpu, cpus, cpu_online_mask) {
		struct work_struct *work = per_cpu_ptr(&pmr_dirty_works, cpu);

		atomic_inc(&pmr_dirty_cpus);
		INIT_WORK(work, pmr_dirty_work);
		pending += queue_work_on(cpu, system_highpri_wq, work);
	}
	while (pending-- && jiffies_left)
		jiffies_left = wait_for_completion_timeout(&pmr_dirty_done, jiffies_left);
	for_each_cpu_and(cpu, cpus, cpu_online_mask)
		cancel_work_sync(per_cpu_ptr(&pmr_dirty_works, cpu));
	return !atomic_read(&pmr_dirty_cpus);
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
