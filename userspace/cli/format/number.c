// SPDX-License-Identifier: MIT
/* These functions write the numbers that are too rare to be worth inlining. */
#include <emmintrin.h>
#include <math.h>
#include <stdio.h>

#include "number.h"

/* Below the first of these powers of ten, and from the second on, a number is written with an exponent. */
#define LEAST_PLAIN_EXPONENT (-4)
#define HUGE_EXPONENT 15

struct number_tables number_tables;

/* These are all the powers of ten that a double holds exactly. */
static const double powers[] = {
	1e0,  1e1,  1e2,  1e3,	1e4,  1e5,  1e6,  1e7,	1e8,  1e9,  1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

void number_init(void)
{
	for (u32 i = 0; i < 1000; i++) {
		u32 text = ('0' + i / 100) | ('0' + i / 10 % 10) << 8 | ('0' + i % 10) << 16;
		u32 zeros = (i < 100) + (i < 10);

		number_tables.padded[i] = text | ',' << 24;
		number_tables.bare[i] = (text | 0x2c2c2c000000ULL) >> 8 * zeros;
		number_tables.length[i] = 3 - zeros;
	}
}

char *put_u64(char *pos, u64 value)
{
	return put_field(pos, value) - 1;
}

char *put_grouped(char *pos, u64 value)
{
	u16 triples[6];
	unsigned int nr = 0;

	for (; value >= 1000; value /= 1000)
		triples[nr++] = value % 1000;
	pos = put_bare(pos, value);
	while (nr)
		pos = put_padded(pos + 1, triples[--nr]);
	return pos;
}

char *put_fixed(char *pos, u64 value, unsigned int decimals)
{
	u64 unit = (u64)powers[decimals];
	char *point = put_u64(pos, value / unit);

	/* The added 1 keeps the fraction's leading zeros, and the point takes its place. */
	pos = put_u64(point, value % unit + unit);
	*point = '.';
	return pos;
}

/* llrint() would be a call, for the sake of errno. */
static u64 nearest(double value)
{
	return _mm_cvtsd_si64(_mm_set_sd(value));
}

/* Returns the first @digits digits of a positive @value, and sets the first one's power of ten. */
static u64 leading_digits(double value, int digits, int *exponent)
{
	u64 bits, rounded;
	int power, shift;

	/* 1233 / 4096 is just below log10(2), and the guess is right or one too low. */
	memcpy(&bits, &value, sizeof(bits));
	power = ((int)(bits >> 52) - 1023) * 1233 >> 12;
	for (;; power++) {
		shift = digits - 1 - power;
		if (shift >= (int)ARRAY_SIZE(powers) || -shift >= (int)ARRAY_SIZE(powers))
			return 0;
		rounded = nearest(shift < 0 ? value / powers[-shift] : value * powers[shift]);
		if (rounded < (u64)(s64)powers[digits])
			break;
	}
	*exponent = power;
	return rounded;
}

static char *put_exponent(char *pos, int exponent)
{
	*pos++ = 'e';
	*pos++ = exponent < 0 ? '-' : '+';
	if (exponent > -10 && exponent < 10)
		*pos++ = '0';
	return put_bare(pos, exponent < 0 ? -exponent : exponent);
}

static __attribute__((noinline)) char *put_real(char *pos, double value, int digits, bool trim)
{
	int exponent = 0, whole;
	u64 number = 0;
	bool plain;
	char *end;

	if (value < 0)
		*pos++ = '-';
	value = fabs(value);
	if (value == 0)
		return put_bare(pos, 0);
	if (value >= powers[digits - 1] && value < powers[HUGE_EXPONENT])
		return put_u64(pos, nearest(value));
	number = leading_digits(value, digits, &exponent);
	if (!number)
		return pos + snprintf(pos, NUMBER_BYTES - 1, "%.*e", digits - 1, value);

	plain = exponent >= LEAST_PLAIN_EXPONENT && exponent < HUGE_EXPONENT;
	if (plain && exponent < 0) {
		memcpy(pos, "0.00000", sizeof("0.00000"));
		end = put_u64(pos + 1 - exponent, number);
	} else {
		whole = plain ? exponent + 1 : 1;
		end = put_u64(pos + 1, number);
		for (int i = 0; i < whole; i++)
			pos[i] = pos[i + 1];
		pos[whole] = '.';
	}
	while (trim && end[-1] == '0')
		end--;
	end -= end[-1] == '.';
	return plain ? end : put_exponent(end, exponent);
}

char *put_significant(char *pos, double value, unsigned int digits)
{
	return put_real(pos, value, (int)digits, false);
}

char *put_double(char *pos, double value, unsigned int digits)
{
	/* Most rates are whole at this precision, and skip the set-up that the rest needs. */
	if (value >= powers[digits - 1] && value < powers[HUGE_EXPONENT])
		return put_u64(pos, nearest(value));
	return put_real(pos, value, (int)digits, true);
}

char *put_duration(char *pos, u64 ns)
{
	static const char units[][4] = { " ns", " us", " ms", " s" };
	size_t unit = (ns >= 1000) + (ns >= 999950) + (ns >= 999950000);

	pos = unit ? put_significant(pos, (double)ns / powers[3 * unit], 4) : put_bare(pos, ns);
	memcpy(pos, units[unit], sizeof(*units));
	return pos + 3 - (unit == 3);
}
