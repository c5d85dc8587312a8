// SPDX-License-Identifier: MIT
/*
 * Energy counters move in jumps, about a millisecond apart. Joules are reported as they
 * come, so that they add up. Watts are taken between two readings that saw a jump, far
 * enough apart that not knowing just when each jump came matters little.
 */
#include <math.h>

#include "energy.h"
#include "timing.h"
#include "base/units.h"

#define MICROJOULES_PER_JOULE 1000000
#define POINTS 32
/* After this many refreshes without a jump, the power really is near zero. */
#define PATIENCE 16

struct energy_point {
	u64 time_ns;
	u64 microjoules;
	u64 error_ns; /* how far from time_ns the counter may have taken this value */
};

struct meter {
	u64 scale_num;
	u64 scale_den;
	u64 refresh_ns;
	struct energy_point previous; /* the last reading, jump or not */
	struct energy_point points[POINTS];
	u64 nr_points;
};

/* A refresh is rounded up from 1/1024 s, so twenty of them take a little less than they claim. */
static bool span_suffices(u64 span_ns, u64 error_ns)
{
	return span_ns + error_ns / 2 >= RATE_PRECISION * error_ns;
}

struct meter *pmr_meter_new(struct arena *arena, const struct pmuring_slot *slot, u64 refresh_ns)
{
	struct meter *meter = pmr_arena_alloc(arena, 1, sizeof(*meter));

	if (meter) {
		meter->scale_num = (u64)slot->scale_num * MICROJOULES_PER_JOULE;
		meter->scale_den = slot->scale_den ?: 1;
		meter->refresh_ns = refresh_ns;
	}
	return meter;
}

u64 pmr_meter_microjoules(const struct meter *meter, u64 total)
{
	return (__uint128_t)total * meter->scale_num / meter->scale_den;
}

static struct energy_point point_of(const struct meter *meter, const struct pmuring_record *record,
				    u32 slot)
{
	return (struct energy_point){ record->time_ns,
				      pmr_meter_microjoules(meter, record->total[slot]),
				      meter->refresh_ns };
}

void pmr_meter_reset(struct meter *meter, const struct pmuring_record *record, u32 slot)
{
	meter->previous = point_of(meter, record, slot);
	meter->points[0] = meter->previous;
	meter->nr_points = 1;
}

static double watts_between(const struct energy_point *from, const struct energy_point *to)
{
	if (to->time_ns == from->time_ns)
		return NAN;
	return (double)(to->microjoules - from->microjoules) * NSEC_PER_SEC /
	       MICROJOULES_PER_JOULE / (double)(to->time_ns - from->time_ns);
}

double pmr_meter_mean(const struct meter *meter, u64 microjoules, u64 time_ns, u64 uneven_ns)
{
	if (!span_suffices(time_ns, meter->refresh_ns + uneven_ns))
		return NAN;
	return watts_between(&(struct energy_point){},
			     &(struct energy_point){ time_ns, microjoules });
}

static double meter_estimate(const struct meter *meter)
{
	const struct energy_point *last = &meter->points[(meter->nr_points - 1) % POINTS];

	for (u64 back = 2; back <= min_u64(meter->nr_points, POINTS); back++) {
		const struct energy_point *point =
			&meter->points[(meter->nr_points - back) % POINTS];

		if (span_suffices(last->time_ns - point->time_ns,
				  max_u64(point->error_ns, last->error_ns)))
			return watts_between(point, last);
	}
	return NAN;
}

double pmr_meter_watts(struct meter *meter, const struct pmuring_record *record, u32 slot,
		       u64 uneven_ns)
{
	const struct energy_point *last = &meter->points[(meter->nr_points - 1) % POINTS];
	struct energy_point from = meter->previous, now = point_of(meter, record, slot);
	bool jumped = now.microjoules != last->microjoules;
	u64 dt_ns = now.time_ns - from.time_ns;

	if (jumped)
		now.error_ns = min_u64(dt_ns, meter->refresh_ns);
	now.error_ns += uneven_ns;
	if (jumped || now.time_ns - last->time_ns >= PATIENCE * meter->refresh_ns)
		meter->points[meter->nr_points++ % POINTS] = now;
	meter->previous = now;
	if (span_suffices(dt_ns, meter->refresh_ns + uneven_ns))
		return watts_between(&from, &now);
	return meter_estimate(meter);
}
