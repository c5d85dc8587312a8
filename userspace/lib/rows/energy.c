// SPDX-License-Identifier: MIT
/*
 * Energy counters move in jumps, about a millisecond apart. Joules are reported as they
 * come, so that they add up. Watts are taken between two readings that saw a jump, far
 * enough apart that not knowing just when each jump came matters little.
 */
#include <math.h>

#include "engine.h"
#include "base/units.h"

#define POINTS 32
/* After this many refreshes without a jump, the power really is near zero. */
#define PATIENCE 16

struct point {
	u64 time_ns;
	u64 microjoules;
	u64 doubt_ns; /* how far from time_ns the counter may have taken this value */
};

struct pmr_meter {
	u64 scale_num;
	u64 scale_den;
	u64 refresh_ns;
	struct point previous; /* the last reading, jump or not */
	struct point points[POINTS];
	u64 nr_points;
};

/* A refresh is rounded up from 1/1024 s, so twenty of them take a little less than they claim. */
static bool span_suffices(u64 span_ns, u64 doubt_ns)
{
	return span_ns + doubt_ns / 2 >= RATE_PRECISION * doubt_ns;
}

struct pmr_meter *pmr_meter_new(struct pmr_rows *rows, const struct pmuring_slot *slot,
				u64 refresh_ns)
{
	struct pmr_meter *meter = pmr_rows_alloc(rows, 1, sizeof(*meter));

	if (meter) {
		meter->scale_num = (u64)slot->scale_num * PMR_COUNTS_PER_JOULE;
		meter->scale_den = slot->scale_den ?: 1;
		meter->refresh_ns = refresh_ns;
	}
	return meter;
}

u64 pmr_meter_microjoules(const struct pmr_meter *meter, u64 raw)
{
	return (__uint128_t)raw * meter->scale_num / meter->scale_den;
}

void pmr_meter_reset(struct pmr_meter *meter, u64 time_ns, u64 microjoules)
{
	meter->previous = (struct point){ time_ns, microjoules, meter->refresh_ns };
	meter->points[0] = meter->previous;
	meter->nr_points = 1;
}

static double watts_between(const struct point *from, const struct point *to)
{
	if (to->time_ns == from->time_ns)
		return NAN;
	return (double)(to->microjoules - from->microjoules) * NSEC_PER_SEC / PMR_COUNTS_PER_JOULE /
	       (double)(to->time_ns - from->time_ns);
}

/* The mean power over a time whose ends fall anywhere; NaN if that is too short to tell. */
double pmr_meter_mean(const struct pmr_meter *meter, u64 microjoules, u64 time_ns, u32 uneven_ns)
{
	if (!span_suffices(time_ns, meter->refresh_ns + uneven_ns))
		return NAN;
	return watts_between(&(struct point){}, &(struct point){ time_ns, microjoules });
}

static double meter_estimate(const struct pmr_meter *meter)
{
	const struct point *last = &meter->points[(meter->nr_points - 1) % POINTS];

	for (u64 back = 2; back <= min_u64(meter->nr_points, POINTS); back++) {
		const struct point *point = &meter->points[(meter->nr_points - back) % POINTS];

		if (span_suffices(last->time_ns - point->time_ns,
				  max_u64(point->doubt_ns, last->doubt_ns)))
			return watts_between(point, last);
	}
	return NAN;
}

/* Takes the reading at the end of a row, and returns the power then, or NaN if it is too soon. */
double pmr_meter_watts(struct pmr_meter *meter, u64 time_ns, u64 microjoules, u32 uneven_ns)
{
	const struct point *last = &meter->points[(meter->nr_points - 1) % POINTS];
	struct point from = meter->previous, now = { time_ns, microjoules, meter->refresh_ns };
	u64 dt_ns = time_ns - from.time_ns;

	if (microjoules != last->microjoules)
		now.doubt_ns = min_u64(dt_ns, meter->refresh_ns);
	now.doubt_ns += uneven_ns;
	if (microjoules != last->microjoules ||
	    time_ns - last->time_ns >= PATIENCE * meter->refresh_ns)
		meter->points[meter->nr_points++ % POINTS] = now;
	meter->previous = now;
	if (span_suffices(dt_ns, meter->refresh_ns + uneven_ns))
		return watts_between(&from, &now);
	return meter_estimate(meter);
}
