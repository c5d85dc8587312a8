// SPDX-License-Identifier: GPL-2.0
/*
 * Counting one task, its threads and its children.
 *
 * The counters run freely as ever. A CPU's stream is switched out while none of those tasks is on
 * it, and what the counters gain meanwhile is skipped. Its timer fires once more and then sleeps.
 * The ticks that pass become IDLE records, which another CPU writes so that this one is not woken.
 */
#include <linux/binfmts.h>
#include <linux/sched/signal.h>
#include <linux/tracepoint.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "backend/budget.h"
#include "compat.h"
#include "sampler/task.h"

struct pmr_task {
	struct pmr_sampler *sampler;
	struct pid *process;
	/* Each global thread ID has a bit. A new thread rewrites it, so exits need no hook. */
	unsigned long *followed;
	struct delayed_work idle_work;
	struct work_struct free_work;
	unsigned int nr_hooked;
};

bool pmr_task_follows(const struct pmr_task *task, const struct task_struct *thread)
{
	return test_bit(thread->pid, task->followed);
}

static void pmr_task_sched_in(struct pmr_cpu_context *ctx, struct pmr_stream *stream)
{
	u64 now_ns = ktime_get_ns();

	if (now_ns >= stream->grid->end_ns)
		return;
	if (ctx->asleep) {
		raw_spin_lock(&ctx->lock);
		ctx->asleep = false;
		raw_spin_unlock(&ctx->lock);
	}
	if (now_ns >= pmr_grid_due(stream->grid, stream->next_tick))
		pmr_stream_idle(stream, now_ns);
	pmr_ticker_start(&ctx->task_ticker, now_ns);
	stream->switched_out = false;
	stream->read_at_ns = now_ns;
	pmr_backend_skip(&stream->counters);
}

/* A tick may have fallen due since interrupts went off, and its timer would come too late. */
static void pmr_task_sched_out(struct pmr_cpu_context *ctx, struct pmr_stream *stream)
{
	struct pmr_stamp now = pmr_stamp();

	if (likely(now.ns < ctx->task_ticker.due_ns))
		pmr_stream_read(stream, stream->ring.scratch, now);
	else
		pmr_stream_catch_up(stream);
	stream->switched_out = true;
	/* The reads on entry are charged here too, where that adds nothing to the counts. */
	pmr_budget_charge(now.ns, pmr_stamp_age_ns(now) + stream->ring.scratch->read_ns);
}

/* Notes that this CPU runs @thread from now on. Interrupts are off. */
static void pmr_task_switch_to(struct pmr_task *task, const struct task_struct *thread)
{
	struct pmr_sampler *sampler = task->sampler;
	struct pmr_cpu_context *ctx = this_cpu_ptr(sampler->contexts);
	bool followed = pmr_task_follows(task, thread);
	struct pmr_stream *stream = ctx->stream;

	if (unlikely(!stream)) {
		/* This CPU may never have been online when the sampler was configured. */
		if (followed && !cpumask_test_cpu(smp_processor_id(), &sampler->job.cpus))
			WRITE_ONCE(sampler->job.incomplete, true);
		return;
	}
	if (stream->switched_out != followed)
		return;
	if (unlikely(stream->phase != PMR_PHASE_COUNTING)) {
		stream->switched_out = !followed;
		return;
	}

	if (followed)
		pmr_task_sched_in(ctx, stream);
	else
		pmr_task_sched_out(ctx, stream);
}

static void pmr_task_check_here(void *task)
{
	pmr_task_switch_to(task, current);
}

static bool pmr_task_is_unsampled(int cpu, void *task)
{
	return !cpumask_test_cpu(cpu, &((struct pmr_task *)task)->sampler->job.cpus);
}

void pmr_task_check_unsampled(struct pmr_sampler *sampler)
{
	if (sampler->task)
		on_each_cpu_cond(pmr_task_is_unsampled, pmr_task_check_here, sampler->task, true);
}

enum hrtimer_restart pmr_task_tick(struct hrtimer *timer)
{
	struct pmr_cpu_context *ctx = container_of(timer, struct pmr_cpu_context,
						   task_ticker.timer);
	struct pmr_stream *stream = ctx->stream;

	if (!stream->switched_out)
		return pmr_tick(timer);

	if (pmr_stream_waits(stream))
		pmr_stream_begin(stream);
	/* This may happen every few ticks, so leave the waking to the idle work if it can wait. */
	if (pmr_stream_publish(stream) && pmr_ring_crowded(&stream->ring))
		pmr_wake(stream->waker);
	raw_spin_lock(&ctx->lock);
	ctx->asleep = true;
	raw_spin_unlock(&ctx->lock);
	return HRTIMER_NORESTART;
}

static void pmr_task_write_idle(struct pmr_sampler *sampler, struct pmr_stream *stream)
{
	struct pmr_cpu_context *ctx = per_cpu_ptr(sampler->contexts, stream->counters.cpu);

	raw_spin_lock_irq(&ctx->lock);
	if (ctx->asleep)
		pmr_stream_publish_idle(stream);
	raw_spin_unlock_irq(&ctx->lock);
}

static void pmr_task_queue_idle_work(struct pmr_task *task)
{
	queue_delayed_work(pmr_workqueue, &task->idle_work,
			   max(nsecs_to_jiffies(task->sampler->config.check_ns) * 3 / 4, 1UL));
}

static void pmr_task_idle_work(struct work_struct *work)
{
	struct pmr_task *task = container_of(work, struct pmr_task, idle_work.work);
	struct pmr_sampler *sampler = task->sampler;

	pmr_lock();
	for (unsigned int i = 0; i < sampler->nr_cpu_streams; i++)
		pmr_task_write_idle(sampler, sampler->streams[i]);
	pmr_unlock();
	if (pmr_sampler_poll(sampler) & EPOLLIN)
		wake_up_all(&sampler->waker.wait);
	pmr_task_queue_idle_work(task);
}

static void pmr_task_on_switch(void *data, bool preempt, struct task_struct *prev, PMR_SWITCH_NEXT)
{
	pmr_task_switch_to(data, next);
}

/*
 * The bit is cleared first, for the sake of a thread that is born during pmr_task_list(). That sets
 * the parent's bit before the child's, so if this clears the child's it also sees the parent's.
 */
static void pmr_task_on_new(void *data, struct task_struct *child, PMR_CLONE_FLAGS)
{
	struct pmr_task *task = data;

	clear_bit(child->pid, task->followed);
	/* Orders the two steps above. */
	smp_mb__after_atomic();
	if (pmr_task_follows(task, current))
		set_bit(child->pid, task->followed);
}

static void pmr_task_on_exec(void *data, struct task_struct *thread, pid_t old_pid,
			     struct linux_binprm *binary)
{
	struct pmr_task *task = data;
	unsigned long flags;

	if (task_tgid(thread) != task->process)
		return;
	local_irq_save(flags);
	set_bit(thread->pid, task->followed);
	pmr_task_switch_to(task, thread);
	local_irq_restore(flags);
}

/* The kernel does not export these tracepoints by name, only the means to look them up. */
static struct pmr_hook {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint;
} pmr_hooks[] = {
	{ "task_newtask", pmr_task_on_new },
	{ "sched_process_exec", pmr_task_on_exec },
	{ "sched_switch", pmr_task_on_switch },
};

static void pmr_task_find_hook(struct tracepoint *tracepoint, void *unused)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(pmr_hooks); i++)
		if (!strcmp(tracepoint->name, pmr_hooks[i].name))
			pmr_hooks[i].tracepoint = tracepoint;
}

void pmr_task_init(void)
{
	/* These do nothing, but fail to compile if a probe has the wrong type. */
	check_trace_callback_type_task_newtask(pmr_task_on_new);
	check_trace_callback_type_sched_process_exec(pmr_task_on_exec);
	check_trace_callback_type_sched_switch(pmr_task_on_switch);

	for_each_kernel_tracepoint(pmr_task_find_hook, NULL);
}

/* A hook may still be running. That takes milliseconds to rule out, so STOP does not wait. */
static void pmr_task_free_work(struct work_struct *work)
{
	struct pmr_task *task = container_of(work, struct pmr_task, free_work);

	tracepoint_synchronize_unregister();
	kvfree(task->followed);
	put_pid(task->process);
	pmr_sampler_put(task->sampler);
	kfree(task);
}

static int pmr_task_hook(struct pmr_task *task)
{
	for (; task->nr_hooked < ARRAY_SIZE(pmr_hooks); task->nr_hooked++) {
		const struct pmr_hook *hook = &pmr_hooks[task->nr_hooked];
		int err = -EOPNOTSUPP;

		if (hook->tracepoint)
			err = tracepoint_probe_register(hook->tracepoint, hook->probe, task);
		if (err)
			return err;
	}
	return 0;
}

/* Returns the process that has a thread with this ID, or NULL. */
static struct pid *pmr_task_find_process(pid_t pid)
{
	struct task_struct *thread;
	struct pid *process;

	rcu_read_lock();
	thread = pid_task(find_vpid(pid), PIDTYPE_PID);
	process = thread ? get_pid(task_tgid(thread)) : NULL;
	rcu_read_unlock();
	return process;
}

/* The caller is left out of its ancestor's counts, as whoever reads the rings would add to them. */
static bool pmr_task_belongs(const struct pmr_task *task, struct task_struct *process)
{
	return task_tgid(process) == task->process ||
	       (!same_thread_group(process, current) &&
		pmr_task_follows(task, rcu_dereference(process->real_parent)));
}

/* Marks the tasks that exist already. The kernel lists them by age, so parents come first. */
static void pmr_task_list(struct pmr_task *task)
{
	struct task_struct *process, *thread;

	rcu_read_lock();
	for_each_process(process)
		if (pmr_task_belongs(task, process))
			for_each_thread(process, thread)
				set_bit(thread->pid, task->followed);
	rcu_read_unlock();
}

int pmr_task_attach(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_task *task;
	int err;

	if (!(sampler->config.flags & PMURING_CONFIG_TASK) || !sampler->nr_cpu_streams)
		return 0;
	task = kzalloc(sizeof(*task), GFP_KERNEL_ACCOUNT);
	if (!task)
		return -ENOMEM;
	sampler->task = task;
	task->sampler = sampler;
	kref_get(&sampler->ref);
	INIT_DELAYED_WORK(&task->idle_work, pmr_task_idle_work);
	INIT_WORK(&task->free_work, pmr_task_free_work);
	task->process = pmr_task_find_process(sampler->config.pid);
	task->followed = kvzalloc(PID_MAX_LIMIT / BITS_PER_BYTE, GFP_KERNEL_ACCOUNT);

	if (!task->process)
		return pmr_refuse(why, PMURING_REASON_NO_TASK, -ESRCH);
	err = task->followed ? pmr_task_hook(task) : -ENOMEM;
	if (err)
		return err;
	if (!(sampler->config.flags & PMURING_CONFIG_ON_EXEC))
		pmr_task_list(task);
	pmr_task_queue_idle_work(task);
	return 0;
}

void pmr_task_detach(struct pmr_sampler *sampler)
{
	struct pmr_task *task = sampler->task;

	if (!task)
		return;
	cancel_delayed_work_sync(&task->idle_work);
	for (unsigned int i = 0; i < task->nr_hooked; i++)
		tracepoint_probe_unregister(pmr_hooks[i].tracepoint, pmr_hooks[i].probe, task);
	sampler->task = NULL;
	queue_work(pmr_workqueue, &task->free_work);
}
