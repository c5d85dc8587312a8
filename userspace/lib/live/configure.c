// SPDX-License-Identifier: MIT
/* This file turns the options and the selection into a configuration, and gives it to the module. */
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "base/pidfd.h"
#include "base/units.h"
#include "configure.h"
#include "refusal.h"
#include "source.h"

#define DEFAULT_INTERVAL_NS (100 * NSEC_PER_MSEC)

/* All grid rings of one run share this much memory, unless a flight recorder asks for more. */
#define RING_BUDGET_BYTES (256ULL << 20)

/* Records lie unread for at most this long when too few come to reach the watermark. */
#define PROMPT_WAIT_MS 500
#define LAZY_WAIT_MS 1000

/* The first call gives the number of slots, and the second fills them in. */
int pmr_live_read_stream(struct pmr_live *live, unsigned int index, struct pmr_error *error)
{
	struct pmr_stream_desc *stream = &live->run.streams[index];

	stream->info.index = index;
	if (!stream->slots && !ioctl(live->device, PMURING_IOC_GET_STREAM, &stream->info)) {
		stream->slots = calloc(stream->info.nr_slots + 1, sizeof(*stream->slots));
		if (!stream->slots)
			return pmr_no_memory(error);
		stream->info.slots = (uintptr_t)stream->slots;
	}
	if (!stream->slots || ioctl(live->device, PMURING_IOC_GET_STREAM, &stream->info))
		return pmr_fail(error, errno, "cannot query a stream: %m");
	return 0;
}

static int streams_map(struct pmr_live *live, unsigned int nr_streams, struct pmr_error *error)
{
	struct pmr_run *run = &live->run;
	int ret = 0;

	run->streams = calloc(nr_streams, sizeof(*run->streams));
	live->rings = calloc(nr_streams, sizeof(*live->rings));
	if (!run->streams || !live->rings)
		return pmr_no_memory(error);
	run->nr_streams = nr_streams;
	for (unsigned int i = 0; i < nr_streams && !ret; i++) {
		ret = pmr_live_read_stream(live, i, error);
		ret = ret   ?:
			      pmr_mmap_map(&live->rings[i], &run->streams[i].info, live->device,
					   error);
	}
	return ret;
}

/* On a hybrid the events may all belong to one type of core, which leaves the other unsampled. */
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

static int process_open(struct pmr_live *live, pid_t pid, struct pmr_error *error)
{
	live->process = (int)syscall(SYS_pidfd_open, pid, 0);
	if (live->process >= 0)
		return 0;
	if (errno == ESRCH)
		return pmr_fail(error, ESRCH, "there is no process %d: check its ID", pid);
	if (errno == EINVAL || errno == ENOENT)
		return pmr_fail(error, EINVAL, "%d is a thread: give the ID of its process", pid);
	return pmr_fail(error, errno, "cannot follow process %d: %m", pid);
}

/* It waits for edges, since records that wait for another CPU's would keep a level raised. */
static int epoll_open(struct pmr_live *live, struct pmr_error *error)
{
	struct epoll_event event = { EPOLLET | (live->keep_last_ns ? EPOLLPRI : EPOLLIN),
				     { .fd = live->device } };
	struct epoll_event end = { EPOLLIN, { .fd = live->process } };

	live->epoll = epoll_create1(EPOLL_CLOEXEC);
	if (live->epoll < 0 || epoll_ctl(live->epoll, EPOLL_CTL_ADD, event.data.fd, &event) ||
	    (end.data.fd >= 0 && epoll_ctl(live->epoll, EPOLL_CTL_ADD, end.data.fd, &end)))
		return pmr_fail(error, errno, "cannot wait for the sampler: %m");
	return 0;
}

static int times_check(u64 interval_ns, u64 keep_last_ns, struct pmr_error *error)
{
	char interval[PMURING_TIME_SIZE];

	if (interval_ns > PMURING_MAX_INTERVAL_NS)
		return pmr_fail(error, ERANGE, "the interval is too long: the limit is 24h");
	if (keep_last_ns / interval_ns >= PMURING_MAX_RING_RECORDS - PMR_WINDOW_SLACK)
		return pmr_fail(
			error, ERANGE,
			"a ring holds at most %u samples of %s: keep less, or sample less often",
			PMURING_MAX_RING_RECORDS, pmuring_time_text(interval_ns, interval));
	return 0;
}

static u32 config_flags(const struct pmuring_options *options)
{
	return (options->pid ? PMURING_CONFIG_TASK : 0) |
	       (options->flags & PMURING_ON_EXEC ? PMURING_CONFIG_ON_EXEC : 0) |
	       (options->flags & PMURING_ALIGN ? PMURING_CONFIG_ALIGN : 0) |
	       (options->keep_last_ns ? PMURING_CONFIG_OVERWRITE : 0);
}

/* Sizes the rings for the memory that is free, and for how soon the reader wants its records. */
static int rings_plan(struct pmr_live *live, struct pmuring_config *config, u64 latency_ns,
		      struct pmr_error *error)
{
	unsigned int nr_cpus = pmr_cpuset_count(&live->cpus) ?: live->run.machine.nr_cpus;
	bool lazy = latency_ns == PMURING_ANY_LATENCY;
	struct pmuring_info info;

	if (ioctl(live->device, PMURING_IOC_GET_INFO, &info) || (config->flags & ~info.features))
		return pmr_fail(
			error, EPROTO,
			"the loaded module is older than this program: run 'sudo rmmod pmuring', then 'sudo modprobe pmuring'");
	/* Markers may take as much again, and a third leaves room for one more run. */
	pmr_mmaps_size(config, &live->run, nr_cpus, live->keep_last_ns, lazy ? 0 : latency_ns,
		       MIN(RING_BUDGET_BYTES, (info.ring_bytes_limit - info.ring_bytes_used) / 3));
	live->wait_limit_ms = lazy ? LAZY_WAIT_MS : PROMPT_WAIT_MS;
	/* With no watermark to reach, every record wakes the reader anyway. */
	if (live->keep_last_ns || config->watermark <= 1)
		live->wait_limit_ms = -1;
	return 0;
}

int pmr_live_configure(struct pmr_live *live, const struct pmuring_options *options,
		       struct pmr_error *error)
{
	const struct pmr_cpuset *cpus = options->cpus ? &live->cpus : NULL;
	struct pmr_run *run = &live->run;
	struct pmuring_config config;
	struct pmr_cpuset readers;
	int ret;

	run->flags = config_flags(options);
	run->interval_ns = options->interval_ns ?: DEFAULT_INTERVAL_NS;
	live->keep_last_ns = options->keep_last_ns;
	live->pause_watchdog = options->flags & PMURING_PAUSE_WATCHDOG;
	ret = times_check(run->interval_ns, live->keep_last_ns, error);
	if (!ret && cpus)
		ret = pmr_cpuset_parse(&live->cpus, options->cpus, &run->machine, error);
	if (!ret && options->uncore_cpus)
		ret = pmr_cpuset_parse(&readers, options->uncore_cpus, &run->machine, error);
	if (!ret && options->pid && !(options->flags & PMURING_ON_EXEC))
		ret = process_open(live, options->pid, error);
	if (ret)
		return ret;

	pmr_selection_confine(&run->selection, &run->machine, cpus);
	config = (struct pmuring_config){
		.flags = run->flags | PMURING_CONFIG_STOP_ON_CLOSE,
		.nr_events = run->selection.nr_events,
		.events = (uintptr_t)run->selection.events,
		.cpus = (uintptr_t)cpus,
		.reader_cpus = options->uncore_cpus ? (uintptr_t)&readers : 0,
		.cpus_bytes = (run->machine.nr_cpus + 7) / 8,
		.pid = options->pid,
		.interval_ns = run->interval_ns,
		.duration_ns = options->duration_ns,
		.marker_records = options->flags & PMURING_MARKERS,
	};
	ret = rings_plan(live, &config, options->latency_ns ?: PMURING_MAX_CHECK_NS, error);
	if (ret)
		return ret;
	if (ioctl(live->device, PMURING_IOC_CONFIGURE, &config))
		return pmr_refusal_explain(run, &config.refusal, errno, error);
	live->tick_cost_ns = config.tick_cost_ns;
	pmr_live_source_init(live);
	ret = streams_map(live, config.nr_streams, error);
	ret = ret ?: unsampled_cpus_note(run, cpus, error);
	return ret ?: epoll_open(live, error);
}
