// SPDX-License-Identifier: MIT
/* This file reads times as people write them. */
#include <ctype.h>
#include <strings.h>

#include "times.h"

static const struct {
	const char *name;
	u64 ns;
} units[] = {
	{ "ns", 1 },
	{ "us", NSEC_PER_USEC },
	{ "\u00b5s", NSEC_PER_USEC },
	{ "\u03bcs", NSEC_PER_USEC },
	{ "ms", NSEC_PER_MSEC },
	{ "s", NSEC_PER_SEC },
	{ "m", 60 * NSEC_PER_SEC },
	{ "min", 60 * NSEC_PER_SEC },
	{ "h", 3600 * NSEC_PER_SEC },
};

static u64 unit_ns(const char *name, u64 bare_ns)
{
	name += strspn(name, " ");
	for (unsigned int i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcasecmp(name, units[i].name))
			return units[i].ns;
	return *name ? 0 : bare_ns;
}

/* It works in integers, since 0.1ms has no exact double, and a grid that is 1 ns off drifts. */
int time_read(const char *text, u64 bare_ns, u64 *ns)
{
	unsigned __int128 value = 0, scale = 1;
	unsigned int digits = 0;
	bool point = false;
	const char *next;
	u64 unit;

	for (next = text; digits <= 24; next++) {
		if (*next == '.' && !point) {
			point = true;
			continue;
		}
		if (!isdigit((unsigned char)*next))
			break;
		value = value * 10 + (*next - '0');
		scale *= point ? 10 : 1;
		digits++;
	}
	unit = unit_ns(next, value ? bare_ns : 1);
	if (!digits || !unit)
		return fail(EINVAL, "'%s' is not a time: give a number and one of ns us ms s m h",
			    text);
	value *= unit;
	if (value % scale)
		return fail(EINVAL, "'%s' is not a whole number of nanoseconds", text);
	if (value / scale > PMURING_MAX_DURATION_NS)
		return fail(ERANGE, "'%s' is too long: the limit is ten years", text);
	*ns = value / scale;
	return 0;
}
