// SPDX-License-Identifier: MIT
#include <limits.h>
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "run/cpuset.h"
#include "machine.h"
#include "metrics/metrics.h"
#include "base/pidfd.h"
#include "refusal.h"
#include "live.h"
#include "base/units.h"
#include "watchdog.h"

/* For all grid rings of one run, unless a flight recorder asks for more. */
#define RING_BUDGET_BYTES (256ULL << 20)

/* perf frees a closed event's counters a moment later, and so does the watchdog. */
#define START_RETRIES 20
#define START_RETRY_US 10000

static struct pmr_live *sampler_of(struct pmr_source *source)
{
	return (struct pmr_live *)((char *)source - offsetof(struct pmr_live, source));
}

static long source_peek(struct pmr_source *source, unsigned int stream, const void **records,
			struct pmr_error *error)
{
	const struct pmr_live *sampler = sampler_of(source);
	long count = (long)pmr_mmap_peek(&sampler->rings[stream], records);

	if (sampler->stopped || sampler->frozen)
		return count;
	/* A ring that overwrites cannot be read while it moves. */
	return count && !sampler->keep_last_ns ? count : -EAGAIN;
}

static void source_consume(struct pmr_source *source, unsigned int stream, size_t count)
{
	pmr_mmap_consume(&sampler_of(source)->rings[stream], count);
}

/* Rings freeze or stop together. */
static bool source_fell_silent(struct pmr_source *source, unsigned int stream)
{
	return true;
}

static size_t source_backlog(struct pmr_source *source, unsigned int stream)
{
	const struct pmr_mmap *ring = &sampler_of(source)->rings[stream];

	return pmr_mmap_head(ring) - ring->position;
}

static const char *source_region(struct pmr_source *source, unsigned int region)
{
	struct pmr_live *sampler = sampler_of(source);

	sampler->region = (struct pmuring_region){ .region = region };
	if (ioctl(sampler->device, PMURING_IOC_GET_REGION, &sampler->region))
		return NULL;
	return sampler->region.name;
}

static void source_read_clock(struct pmr_source *source, u64 time_ns)
{
	struct pmr_live *sampler = sampler_of(source);
	struct pmr_run *run = &sampler->run;
	struct pmuring_clock_step step = { sampler->clock_step_ns };

	if (run->t0_ns + time_ns < sampler->clock_read_ns)
		return;
	sampler->clock_read_ns = pmr_now_ns();
	while (!ioctl(sampler->device, PMURING_IOC_GET_CLOCK_STEP, &step) &&
	       !pmr_run_add_clock_step(run, &step))
		sampler->clock_step_ns = step.time_ns;
}

int pmr_live_init(struct pmr_live *sampler, bool load_module, struct pmr_error *error)
{
	char host[HOST_NAME_MAX + 1] = "";
	struct pmuring_info info;

	*sampler = (struct pmr_live){
		.source = { .run = &sampler->run,
			    .peek = source_peek,
			    .consume = source_consume,
			    .fell_silent = source_fell_silent,
			    .backlog = source_backlog,
			    .region = source_region,
			    .read_clock = source_read_clock },
		.clock_step_ns = pmr_now_ns(),
		.device = pmr_module_open(load_module, error),
		.epoll = -1,
		.process = -1,
	};
	if (sampler->device < 0)
		return sampler->device;
	if (ioctl(sampler->device, PMURING_IOC_GET_INFO, &info) ||
	    !(info.features & PMURING_CONFIG_STOP_ON_CLOSE))
		return pmr_fail(
			error, EPROTO,
			"the loaded module is older than this program: run 'sudo rmmod pmuring', then 'sudo modprobe pmuring'");
	gethostname(host, sizeof(host) - 1);
	sampler->run.host = strdup(host);
	if (!sampler->run.host)
		return pmr_no_memory(error);
	return pmr_machine_read(&sampler->run.machine, sampler->device, error);
}

/* Asks twice, for the number of slots and then for them, unless the stream has its array. */
static int stream_read(struct pmr_stream_desc *stream, int device, struct pmr_error *error)
{
	if (!stream->slots) {
		if (ioctl(device, PMURING_IOC_GET_STREAM, &stream->info))
			return pmr_fail(error, errno, "cannot query a stream: %m");
		stream->slots = calloc(stream->info.nr_slots + 1, sizeof(*stream->slots));
		if (!stream->slots)
			return pmr_no_memory(error);
		stream->info.slots = (uintptr_t)stream->slots;
	}
	if (ioctl(device, PMURING_IOC_GET_STREAM, &stream->info))
		return pmr_fail(error, errno, "cannot query a stream: %m");
	return 0;
}

static int streams_map(struct pmr_live *sampler, struct pmr_error *error)
{
	struct pmr_run *run = &sampler->run;
	int ret = 0;

	run->streams = calloc(sampler->config.nr_streams, sizeof(*run->streams));
	sampler->rings = calloc(sampler->config.nr_streams, sizeof(*sampler->rings));
	if (!run->streams || !sampler->rings)
		return pmr_no_memory(error);
	run->nr_streams = sampler->config.nr_streams;
	for (unsigned int i = 0; i < run->nr_streams && !ret; i++) {
		struct pmr_stream_desc *stream = &run->streams[i];

		stream->info.index = i;
		ret = stream_read(stream, sampler->device, error);
		if (!ret)
			ret = pmr_mmap_map(&sampler->rings[i], &stream->info, sampler->device,
					   error);
	}
	return ret;
}

/* On a hybrid, the events may all belong to one type of core. */
static int unsampled_cpus_note(struct pmr_run *run, const struct pmr_cpuset *chosen,
			       struct pmr_error *error)
{
	struct pmr_cpuset sampled = {};

	for (unsigned int i = 0; i < run->nr_streams; i++)
		if (run->streams[i].info.kind == PMURING_STREAM_CPU)
			pmr_cpuset_add(&sampled, run->streams[i].info.domain);
	if (!pmr_cpuset_count(&sampled))
		return 0;
	run->unsampled_cpus = calloc(run->machine.nr_cpus, sizeof(*run->unsampled_cpus));
	if (!run->unsampled_cpus)
		return pmr_no_memory(error);
	for (u32 cpu = 0; cpu < run->machine.nr_cpus; cpu++)
		if (run->machine.cpus[cpu].unit != PMURING_NONE && !pmr_cpuset_has(&sampled, cpu) &&
		    (!chosen || pmr_cpuset_has(chosen, cpu)))
			run->unsampled_cpus[run->nr_unsampled_cpus++] = cpu;
	return 0;
}

static int process_open(struct pmr_live *sampler, pid_t pid, struct pmr_error *error)
{
	sampler->process = pmr_pidfd_open(pid);
	if (sampler->process >= 0)
		return 0;
	if (errno == ESRCH)
		return pmr_fail(error, ESRCH, "there is no process %d: check its ID", pid);
	if (errno == EINVAL || errno == ENOENT)
		return pmr_fail(error, EINVAL, "%d is a thread: give the ID of its process", pid);
	return pmr_fail(error, errno, "cannot follow process %d: %m", pid);
}

/* By edge: records that wait for another CPU's would keep a level raised. */
static int epoll_open(struct pmr_live *sampler, struct pmr_error *error)
{
	struct epoll_event event = { EPOLLET | (sampler->keep_last_ns ? EPOLLPRI : EPOLLIN),
				     { .fd = sampler->device } };
	struct epoll_event end = { EPOLLIN, { .fd = sampler->process } };

	sampler->epoll = epoll_create1(EPOLL_CLOEXEC);
	if (sampler->epoll < 0 || epoll_ctl(sampler->epoll, EPOLL_CTL_ADD, event.data.fd, &event) ||
	    (end.data.fd >= 0 && epoll_ctl(sampler->epoll, EPOLL_CTL_ADD, end.data.fd, &end)))
		return pmr_fail(error, errno, "cannot wait for the sampler: %m");
	return 0;
}

static int times_check(const struct pmr_live_request *request, u64 interval_ns,
		       struct pmr_error *error)
{
	char interval[PMURING_TIME_SIZE];

	if (interval_ns > PMURING_MAX_INTERVAL_NS)
		return pmr_fail(error, ERANGE, "the interval is too long: the limit is 24h");
	if (request->keep_last_ns / interval_ns >= PMURING_MAX_RING_RECORDS - 16)
		return pmr_fail(
			error, ERANGE,
			"a ring holds at most %u samples of %s: keep less, or sample less often",
			PMURING_MAX_RING_RECORDS, pmuring_time_text(interval_ns, interval));
	return 0;
}

static u64 ring_budget(int device)
{
	struct pmuring_info info = {};

	ioctl(device, PMURING_IOC_GET_INFO, &info);
	/* Markers may take as much again, and there is still room for one more run. */
	return MIN(RING_BUDGET_BYTES, (info.ring_bytes_limit - info.ring_bytes_used) / 3);
}

int pmr_live_configure(struct pmr_live *sampler, const struct pmr_live_request *request,
		       struct pmr_error *error)
{
	struct pmuring_config *config = &sampler->config;
	struct pmr_run *run = &sampler->run;
	struct pmr_cpuset cpus, readers;
	int ret;

	run->flags = request->flags;
	run->interval_ns = request->interval_ns ?: PMR_DEFAULT_INTERVAL_NS;
	sampler->keep_last_ns = request->keep_last_ns;
	sampler->pause_watchdog = request->pause_watchdog;
	ret = times_check(request, run->interval_ns, error);
	if (!ret && request->cpus)
		ret = pmr_cpuset_parse(&cpus, request->cpus, &run->machine, error);
	if (!ret && request->uncore_cpus)
		ret = pmr_cpuset_parse(&readers, request->uncore_cpus, &run->machine, error);
	if (!ret && request->pid && !(request->flags & PMURING_CONFIG_ON_EXEC))
		ret = process_open(sampler, request->pid, error);
	if (ret)
		return ret;

	pmr_selection_confine(&run->selection, &run->machine, request->cpus ? &cpus : NULL);
	*config = (struct pmuring_config){
		.flags = request->flags | PMURING_CONFIG_STOP_ON_CLOSE,
		.nr_events = run->selection.nr_events,
		.events = (uintptr_t)run->selection.events,
		.cpus = request->cpus ? (uintptr_t)&cpus : 0,
		.reader_cpus = request->uncore_cpus ? (uintptr_t)&readers : 0,
		.cpus_bytes = (run->machine.nr_cpus + 7) / 8,
		.pid = request->pid,
		.interval_ns = run->interval_ns,
		.duration_ns = request->duration_ns,
		.marker_records = request->markers,
	};
	pmr_mmaps_size(config, run, request->cpus ? pmr_cpuset_count(&cpus) : run->machine.nr_cpus,
		       request->keep_last_ns, request->latency_ns, ring_budget(sampler->device));
	if (ioctl(sampler->device, PMURING_IOC_CONFIGURE, config))
		return pmr_refusal_explain(run, &config->refusal, errno, error);
	ret = streams_map(sampler, error);
	ret = ret ?: unsampled_cpus_note(run, request->cpus ? &cpus : NULL, error);
	return ret ?: epoll_open(sampler, error);
}

static unsigned int list_length(const char *const *list)
{
	unsigned int length = 0;

	while (list && list[length])
		length++;
	return length;
}

static int selection_resolve(struct pmr_run *run, struct pmr_resolver *resolver,
			     const struct pmr_live_request *request, struct pmr_error *error)
{
	unsigned int nr_events = list_length(request->events);
	unsigned int nr_metrics = list_length(request->metrics);
	int ret = 0;

	if (!nr_events && !nr_metrics)
		ret = pmr_metrics_add_default(resolver, &run->selection, error);
	for (unsigned int i = 0; i < nr_events && !ret; i++)
		ret = pmr_events_add(resolver, &run->selection, request->events[i], error);
	for (unsigned int i = 0; i < nr_metrics && !ret; i++)
		ret = pmr_metrics_add(resolver, &run->selection, request->metrics[i], error);
	if (!ret && !run->selection.nr_events)
		ret = pmr_fail(error, EINVAL, "there is nothing to count: name an event");
	if (ret && !run->selection.nr_events && !pmr_machine_has_core_pmu(&run->machine))
		return pmr_machine_no_pmu(&run->machine, error);
	return ret;
}

int pmr_live_open(struct pmr_live *sampler, const struct pmr_live_request *request,
		  struct pmr_error *error)
{
	struct pmr_resolver *resolver = NULL;
	int ret = pmr_live_init(sampler, request->load_module, error);

	if (!ret)
		ret = pmr_resolver_new(&resolver, &sampler->run.machine, request->cpu_model,
				       request->events_dir, error);
	if (!ret)
		ret = selection_resolve(&sampler->run, resolver, request, error);
	if (!ret)
		ret = pmr_live_configure(sampler, request, error);
	if (ret == -ENOSPC) {
		struct pmr_error ignored = {};

		if (pmr_passes_split(resolver, request->events, list_length(request->events),
				     request->metrics, list_length(request->metrics),
				     &sampler->passes, &ignored) < 0)
			sampler->passes = NULL;
	}
	if (resolver)
		pmr_resolver_free(resolver);
	return ret;
}

/* The flags of the core PMUs that it uses, if any. */
static u32 core_flags(const struct pmr_run *run)
{
	u32 all = 0;

	for (unsigned int i = 0; i < run->selection.nr_events; i++) {
		u32 flags = run->machine.units[run->selection.events[i].unit].flags;

		if (flags & PMURING_UNIT_CORE_PMU)
			all |= flags;
	}
	return all;
}

static bool watchdog_pausable(const struct pmr_live *sampler)
{
	return sampler->pause_watchdog && pmr_nmi_watchdog_on() && pmr_nmi_watchdog_ours_to_pause();
}

static bool watchdog_paused(const struct pmr_live *sampler)
{
	return core_flags(&sampler->run) &&
	       (pmr_nmi_watchdog_flags(sampler->device) & PMURING_WATCHDOG_PAUSED);
}

static int start_try(struct pmr_live *sampler, struct pmr_error *error)
{
	/* From perfmon version 6 on, no refusal tells that the watchdog is in the way. */
	bool shared = core_flags(&sampler->run) & PMURING_UNIT_UNRESERVED;
	bool in_the_way = shared && !sampler->started;
	struct pmuring_start start;
	int errnum;

	for (unsigned int tries = 0;; tries++) {
		if (in_the_way && watchdog_pausable(sampler)) {
			int ret = pmr_nmi_watchdog_pause(sampler->device, error);

			if (ret)
				return ret;
		} else if (tries) {
			usleep(START_RETRY_US);
		}
		start = (struct pmuring_start){};
		errnum = ioctl(sampler->device, PMURING_IOC_START, &start) ? errno : 0;
		in_the_way = errnum && start.refusal.reason == PMURING_REASON_PERF;
		if (!in_the_way || tries == START_RETRIES ||
		    (pmr_nmi_watchdog_on() && !watchdog_pausable(sampler)))
			break;
	}
	if (errnum == EBUSY && start.refusal.reason == PMURING_REASON_BUSY && shared &&
	    pmr_nmi_watchdog_on())
		start.refusal.reason = PMURING_REASON_PERF;
	if (errnum && errnum != EINTR)
		return pmr_refusal_explain(&sampler->run, &start.refusal, errnum, error);
	sampler->started = true;
	sampler->interrupted = errnum;
	sampler->run.t0_ns = start.t0_ns;
	sampler->run.t0_realtime_ns = start.t0_realtime_ns;
	return 0;
}

int pmr_live_start(struct pmr_live *sampler, struct pmr_error *error)
{
	int ret;

	if (sampler->started && !sampler->interrupted)
		return pmr_fail(error, EALREADY, "a sampler runs only once: open another");
	ret = start_try(sampler, error);
	if (ret) {
		pmr_nmi_watchdog_resume(sampler->device);
		return ret;
	}
	if (sampler->interrupted)
		return pmr_fail(error, EINTR, "a signal came before the first sample");
	/* An event may have moved off a counter that the firmware uses. */
	for (unsigned int i = 0; i < sampler->run.nr_streams && !ret; i++)
		ret = stream_read(&sampler->run.streams[i], sampler->device, error);
	if (watchdog_paused(sampler))
		pmr_notice(error, "the NMI watchdog is paused until this run ends");
	return ret;
}

static int window_thaw(struct pmr_live *sampler, struct pmr_error *error)
{
	struct pmuring_status status = {};

	if (ioctl(sampler->device, PMURING_IOC_THAW))
		return pmr_fail(error, errno, "cannot resume the flight recorder: %m");
	ioctl(sampler->device, PMURING_IOC_GET_STATUS, &status);
	return pmr_thaws_add(&sampler->thaws, pmr_now_ns(), status.markers_lost, error);
}

/* Completes the run's description, now that the rings stand still. */
static void run_conclude(struct pmr_live *sampler)
{
	struct pmuring_status status = {};
	struct pmr_run *run = &sampler->run;

	ioctl(sampler->device, PMURING_IOC_GET_STATUS, &status);
	run->markers_outside = status.markers_outside;
	run->markers_lost = status.markers_lost;
	if (!sampler->keep_last_ns)
		return;
	pmr_window_seek(sampler->rings, run, sampler->keep_last_ns, status.frozen);
	run->markers_lost = pmr_thaws_markers_lost(&sampler->thaws, run->t0_ns + run->from_ns);
}

int pmr_live_stop(struct pmr_live *sampler, struct pmr_error *error)
{
	if (!sampler->started || sampler->stopped)
		return 0;
	if (TEMP_FAILURE_RETRY(ioctl(sampler->device, PMURING_IOC_STOP)))
		return pmr_fail(error, errno, "cannot stop the sampler: %m");
	sampler->stopped = true;
	run_conclude(sampler);
	if (watchdog_paused(sampler))
		pmr_notice(error, "the NMI watchdog stays paused until the other runs have ended");
	return 0;
}

static bool window_take(struct pmr_live *sampler)
{
	struct pmuring_status status = {};

	ioctl(sampler->device, PMURING_IOC_GET_STATUS, &status);
	/* Whoever froze the rings, they are still only once our own FREEZE has returned. */
	sampler->frozen = status.frozen && !ioctl(sampler->device, PMURING_IOC_FREEZE);
	if (sampler->frozen)
		run_conclude(sampler);
	return sampler->frozen;
}

int pmr_live_wait(struct pmr_live *sampler, int timeout_ms, struct pmr_error *error)
{
	struct epoll_event events[2];
	int count = 0;

	if (sampler->frozen) {
		int err = window_thaw(sampler, error);

		if (err)
			return err;
	}
	sampler->frozen = false;
	if (!sampler->hung_up && !sampler->stopped)
		count = epoll_wait(sampler->epoll, events, ARRAY_SIZE(events), timeout_ms);
	if (count < 0 && errno != EINTR)
		return pmr_fail(error, errno, "cannot wait for the sampler: %m");
	for (int i = 0; i < count; i++)
		if (events[i].data.fd == sampler->process || (events[i].events & EPOLLHUP))
			sampler->hung_up = true;

	if (sampler->keep_last_ns && !sampler->stopped && window_take(sampler))
		return PMR_WAKE_WINDOW;
	if (!sampler->hung_up && !sampler->stopped)
		return count < 0 ? PMR_WAKE_SIGNAL : PMR_WAKE_DATA;
	return pmr_live_stop(sampler, error) ?: PMR_WAKE_END;
}

void pmr_live_check_process(struct pmr_live *sampler)
{
	struct pollfd process = { sampler->process, POLLIN };
	u64 now_ns;

	if (sampler->process < 0)
		return;
	now_ns = pmr_now_ns();
	if (now_ns - sampler->process_checked_ns < PMURING_MAX_CHECK_NS)
		return;
	sampler->process_checked_ns = now_ns;
	/* The rest follows at the wait that comes once the rings are empty. */
	if (poll(&process, 1, 0) > 0)
		ioctl(sampler->device, PMURING_IOC_STOP);
}

void pmr_live_close(struct pmr_live *sampler)
{
	const int fds[] = { sampler->epoll, sampler->process, sampler->device };

	for (unsigned int i = 0; i < sampler->run.nr_streams; i++)
		pmr_mmap_unmap(&sampler->rings[i]);
	for (unsigned int i = 0; i < ARRAY_SIZE(fds); i++)
		if (fds[i] >= 0)
			close(fds[i]);
	if (sampler->passes)
		pmr_passes_free(sampler->passes);
	free(sampler->thaws.list);
	free(sampler->rings);
	pmr_run_free(&sampler->run);
}
