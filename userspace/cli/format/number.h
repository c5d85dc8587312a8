/* SPDX-License-Identifier: MIT */
/*
 * These calls write numbers without printf and without a locale. Each returns the new end, and may
 * scribble on a few bytes beyond it. number_init() must have run; sink_open() sees to it.
 */
#ifndef PMURING_NUMBER_H
#define PMURING_NUMBER_H

#include <sys/cdefs.h>

#include "common/base.h"

/* No call here touches more than this. */
#define NUMBER_BYTES 32

/* These hold the text of the numbers from 0 to 999, as it lies in memory. */
extern struct number_tables {
	size_t length[1000]; /* how many digits each has; wide, to be added straight from memory */
	u32 padded[1000]; /* three digits and a comma */
	u32 bare[1000]; /* without leading zeros, and then commas */
} number_tables;

void number_init(void);

#define BILLION 1000000000

static __always_inline char *put_padded(char *pos, u64 triple)
{
	memcpy(pos, &number_tables.padded[triple], sizeof(u32));
	return pos + 3;
}

static __always_inline char *put_bare(char *pos, u64 triple)
{
	memcpy(pos, &number_tables.bare[triple], sizeof(u32));
	return pos + number_tables.length[triple];
}

/* Divides by 1000 with a multiplication and a shift, which is exact below 2^32. */
static __always_inline u64 thousands(u64 value)
{
	return value * 274877907 >> 38;
}

/* The next two take a value below a billion. This one pads it with zeros. */
static __always_inline char *put_nine(char *pos, u64 value)
{
	u64 high = thousands(value), top = thousands(high);

	return put_padded(put_padded(put_padded(pos, top), high - top * 1000), value - high * 1000);
}

static __always_inline char *put_small(char *pos, u64 value)
{
	u64 high, top;

	if (__builtin_expect(value < 1000000, 1)) {
		if (value < 1000)
			return put_bare(pos, value);
		high = thousands(value);
		return put_padded(put_bare(pos, high), value - high * 1000);
	}
	high = thousands(value);
	top = thousands(high);
	return put_padded(put_padded(put_bare(pos, top), high - top * 1000), value - high * 1000);
}

/*
 * The next two write any number and a comma, without a call, for where every instruction
 * counts. This one is quickest for large numbers, such as times.
 */
static __always_inline char *put_long_field(char *pos, u64 value)
{
	u64 high;

	if (value < BILLION)
		return put_small(pos, value) + 1;
	high = value / BILLION;
	value -= high * BILLION;
	if (high < 1000)
		pos = put_bare(pos, high);
	else if (high < BILLION)
		pos = put_small(pos, high);
	else
		pos = put_nine(put_bare(pos, high / BILLION), high % BILLION);
	return put_nine(pos, value) + 1;
}

static __always_inline char *put_field(char *pos, u64 value)
{
	if (value < 1000)
		return put_bare(pos, value) + 1;
	if (__builtin_expect(value < 1000000, 1))
		return put_small(pos, value) + 1;
	return put_long_field(pos, value);
}

/* Leaves a comma at the end that it returns. */
char *put_u64(char *pos, u64 value);

/* Writes such as 1,234,567. */
char *put_grouped(char *pos, u64 value);
/* Writes @value / 10^@decimals, exactly; @decimals is 3, 6 or 9. */
char *put_fixed(char *pos, u64 value, unsigned int decimals);

static inline char *put_joules(char *pos, u64 microjoules)
{
	return put_fixed(pos, microjoules, 6);
}

/*
 * These write a finite number with @digits significant digits, 1 to 15, or all those before its point.
 * Tiny and huge ones get an exponent. put_double() drops zeros at the end of the fraction.
 */
char *put_significant(char *pos, double value, unsigned int digits);
char *put_double(char *pos, double value, unsigned int digits);

/* Writes a length of time in the unit that suits it, such as "950 ns" or "30.12 ms". */
char *put_duration(char *pos, u64 ns);

#endif /* PMURING_NUMBER_H */
