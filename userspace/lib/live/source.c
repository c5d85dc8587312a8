// SPDX-License-Identifier: MIT
/* These are the operations of a pmr_source, on the rings of a live run. */
#include <sys/ioctl.h>

#include "base/units.h"
#include "source.h"

static long source_peek(struct pmr_source *source, unsigned int stream, const void **records,
			struct pmr_error *error)
{
	const struct pmr_live *live = (struct pmr_live *)source;
	long count = (long)pmr_mmap_peek(&live->rings[stream], records);

	if (live->state == PMR_LIVE_STOPPED || live->frozen)
		return count;
	/* A ring that overwrites cannot be read while it moves. */
	return count && !live->keep_last_ns ? count : -EAGAIN;
}

static void source_consume(struct pmr_source *source, unsigned int stream, size_t count)
{
	pmr_mmap_consume(&((struct pmr_live *)source)->rings[stream], count);
}

/* All rings freeze or stop together, so none ends before the others. */
static bool source_fell_silent(struct pmr_source *source, unsigned int stream)
{
	return true;
}

static size_t source_backlog(struct pmr_source *source, unsigned int stream)
{
	const struct pmr_mmap *ring = &((struct pmr_live *)source)->rings[stream];

	return pmr_mmap_head(ring) - ring->position;
}

static const char *source_region(struct pmr_source *source, unsigned int region)
{
	struct pmr_live *live = (struct pmr_live *)source;

	live->region = (struct pmuring_region){ .region = region };
	if (ioctl(live->device, PMURING_IOC_GET_REGION, &live->region))
		return NULL;
	return live->region.name;
}

static void source_read_clock(struct pmr_source *source, u64 time_ns)
{
	struct pmr_live *live = (struct pmr_live *)source;
	struct pmr_run *run = &live->run;
	struct pmuring_clock_step step = { live->clock_step_ns };

	if (run->t0_ns + time_ns < live->clock_read_ns)
		return;
	live->clock_read_ns = pmr_now_ns();
	while (!ioctl(live->device, PMURING_IOC_GET_CLOCK_STEP, &step) &&
	       !pmr_run_add_clock_step(run, &step))
		live->clock_step_ns = step.time_ns;
}

void pmr_live_source_init(struct pmr_live *live)
{
	live->source = (struct pmr_source){
		.run = &live->run,
		.peek = source_peek,
		.consume = source_consume,
		.totals_only_rise = true,
		.fell_silent = source_fell_silent,
		.backlog = source_backlog,
		.region = source_region,
		.read_clock = source_read_clock,
	};
}
