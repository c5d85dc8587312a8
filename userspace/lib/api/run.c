// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "handle.h"
#include "live/refusal.h"
#include "base/units.h"

#define KNOWN_FLAGS                                                                     \
	(PMURING_PAUSE_WATCHDOG | PMURING_LOAD_MODULE | PMURING_ALIGN | PMURING_RATES | \
	 PMURING_TOTAL)

static int options_copy(struct pmuring_options *copy, const void *options, size_t size,
			struct pmr_error *error)
{
	bool unknown = false;

	*copy = (struct pmuring_options){};
	if (!options)
		return 0;
	memcpy(copy, options, MIN(size, sizeof(*copy)));
	for (size_t i = sizeof(*copy); i < size; i++)
		unknown |= ((const char *)options)[i];
	if (unknown || (copy->flags & ~KNOWN_FLAGS))
		return pmr_fail(error, EINVAL,
				"an option is unknown to libpmuring " PMURING_VERSION);
	if (copy->pid && copy->cpus)
		return pmr_fail(
			error, EINVAL,
			"a process is counted wherever it runs: give pid or cpus, not both");
	return 0;
}

static int sampler_open(struct pmuring *pmuring, const struct pmuring_options *options)
{
	const struct pmr_live_request request = {
		.events = (const char *[]){ options->events, NULL },
		.metrics = (const char *[]){ options->metrics, NULL },
		.cpu_model = options->cpu_model,
		.events_dir = options->events_dir,
		.cpus = options->cpus,
		.uncore_cpus = options->uncore_cpus,
		.pid = options->pid,
		.flags = (options->pid ? PMURING_CONFIG_TASK : 0) |
			 (options->flags & PMURING_ALIGN ? PMURING_CONFIG_ALIGN : 0),
		.interval_ns = options->interval_ns,
		.duration_ns = options->duration_ns,
		.latency_ns = options->latency_ns ?: PMURING_MAX_CHECK_NS,
		.load_module = options->flags & PMURING_LOAD_MODULE,
		.pause_watchdog = options->flags & PMURING_PAUSE_WATCHDOG,
	};
	struct pmr_error *error = &pmuring->error;
	int ret = pmr_live_open(&pmuring->sampler, &request, error);
	char **passes = pmuring->sampler.passes;

	pmuring->has_sampler = true;
	for (unsigned int i = 0; passes && passes[i]; i++)
		pmr_fail(error, -ret, "%s; pass %u: %s", error->text, i + 1, passes[i]);
	return ret;
}

int pmuring_open_sized(struct pmuring **out, const struct pmuring_options *given, size_t size)
{
	struct pmuring *pmuring = calloc(1, sizeof(*pmuring));
	struct pmr_rows_config config = {};
	struct pmuring_options options;
	struct pmr_rows *rows;
	int ret;

	*out = pmuring;
	if (!pmuring)
		return -ENOMEM;
	ret = options_copy(&options, given, size, &pmuring->error);
	if (ret)
		return ret;
	pmuring->error.notice = options.notice;
	pmuring->error.context = options.context;
	config.per = options.per;
	config.rates = options.flags & PMURING_RATES;
	config.total = options.flags & PMURING_TOTAL;
	ret = sampler_open(pmuring, &options) ?:
		      pmr_rows_open(&rows, &pmuring->sampler.source, &config, &pmuring->error);
	if (ret)
		return ret;
	pmuring->rows = rows;
	pmuring->layout = pmr_rows_layout(rows);
	pmuring->row.nr_counts = pmuring->layout->nr_counts;
	pmuring->row.nr_metrics = pmuring->layout->nr_metrics;
	return 0;
}

int pmuring_start(struct pmuring *pmuring)
{
	int ret = is_open(pmuring) ? pmr_live_start(&pmuring->sampler, &pmuring->error) : -EBADF;

	if (!ret)
		pmr_run_notices(&pmuring->sampler.run, &pmuring->error);
	return ret;
}

int pmuring_stop(struct pmuring *pmuring)
{
	return started_check(pmuring) ?: pmr_live_stop(&pmuring->sampler, &pmuring->error);
}

void pmuring_close(struct pmuring *pmuring)
{
	if (is_open(pmuring))
		pmr_rows_close(pmuring->rows);
	if (pmuring && pmuring->has_sampler)
		pmr_live_close(&pmuring->sampler);
	free(pmuring);
}

const char *pmuring_error(const struct pmuring *pmuring)
{
	return pmuring ? pmuring->error.text : "out of memory";
}

const char *pmuring_version(void)
{
	return PMURING_VERSION;
}

uint64_t pmuring_t0_ns(const struct pmuring *pmuring)
{
	return is_open(pmuring) ? pmuring->sampler.run.t0_ns : 0;
}

int pmuring_fd(const struct pmuring *pmuring)
{
	return is_open(pmuring) ? pmuring->sampler.epoll : -EBADF;
}

const struct pmuring_stream *pmuring_get_stream(const struct pmuring *pmuring, unsigned int stream)
{
	if (!is_open(pmuring) || stream >= pmuring->sampler.run.nr_streams)
		return NULL;
	return &pmuring->sampler.run.streams[stream].info;
}

const char *pmuring_slot_name(const struct pmuring *pmuring, unsigned int stream, unsigned int slot)
{
	const struct pmuring_stream *info = pmuring_get_stream(pmuring, stream);
	const struct pmr_run *run;
	u32 event;

	if (!info || slot >= info->nr_slots)
		return NULL;
	run = &pmuring->sampler.run;
	event = run->streams[stream].slots[slot].event;
	return run->selection.columns[run->selection.event_column[event]].name;
}

static int stream_check(struct pmuring *pmuring, unsigned int stream)
{
	int ret = started_check(pmuring);

	if (!ret && stream >= pmuring->sampler.run.nr_streams)
		return pmr_fail(&pmuring->error, EINVAL, "there is no stream %u", stream);
	return ret;
}

long pmuring_peek(struct pmuring *pmuring, unsigned int stream,
		  const struct pmuring_record **records)
{
	const void *first = NULL;
	long ret = stream_check(pmuring, stream);

	if (!ret)
		ret = pmuring->sampler.source.peek(&pmuring->sampler.source, stream, &first,
						   &pmuring->error);
	*records = first;
	return ret;
}

int pmuring_consume(struct pmuring *pmuring, unsigned int stream, size_t count)
{
	int ret = stream_check(pmuring, stream);

	if (ret)
		return ret;
	if (count > pmr_mmap_span(&pmuring->sampler.rings[stream]))
		return pmr_fail(&pmuring->error, EINVAL,
				"consume no more records than were peeked");
	pmr_mmap_consume(&pmuring->sampler.rings[stream], count);
	pmr_live_check_process(&pmuring->sampler);
	return 0;
}

int pmuring_wait(struct pmuring *pmuring, int timeout_ms)
{
	int ret = started_check(pmuring) ?:
			  pmr_live_wait(&pmuring->sampler, timeout_ms, &pmuring->error);

	return ret < 0 ? ret : ret != PMR_WAKE_END;
}
