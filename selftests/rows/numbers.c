// SPDX-License-Identifier: GPL-2.0
/*
 * The formats' own number writers, against the C library's.
 *
 * run: host
 */
#include "format/number.h"
#include "kselftest_harness.h"
#include "synth.h"

static char text[NUMBER_BYTES];

static const char *ended(char *end)
{
	*end = 0;
	return text;
}

TEST(whole_numbers_match_printf)
{
	char want[NUMBER_BYTES];
	u64 seed = 1, power = 1;

	number_init();
	for (unsigned int i = 0; i < 300000; i++) {
		u64 value = seed >> synth_random(&seed, 64);

		if (i < 60) {
			value = power + i % 3 - 1;
			power *= i % 3 == 2 ? 10 : 1;
		}
		snprintf(want, sizeof(want), "%llu,", value);
		ASSERT_STREQ(want, ended(put_u64(text, value) + 1));
		snprintf(want, sizeof(want), "%llu.%06llu", value / 1000000, value % 1000000);
		ASSERT_STREQ(want, ended(put_joules(text, value)));
	}
	EXPECT_STREQ("18,446,744,073,709,551,615", ended(put_grouped(text, ~0ULL)));
	EXPECT_STREQ("1,002,000", ended(put_grouped(text, 1002000)));
}

TEST(real_numbers_keep_their_digits)
{
	char want[NUMBER_BYTES];
	u64 seed = 2;

	number_init();
	for (unsigned int i = 0; i < 100000; i++) {
		int scale = (int)synth_random(&seed, i % 50 ? 100 : 2000) - (i % 50 ? 80 : 1060);
		double value = ldexp((double)synth_random(&seed, 1U << 31) - (1U << 30), scale);

		snprintf(want, sizeof(want), "%.9g", value);
		ended(put_double(text, value, 9));
		ASSERT_TRUE(fabs(strtod(text, NULL) - value) <= fabs(value) * 5.1e-9)
		TH_LOG("%s for %s", text, want);
		/* On a tie the two may round apart, but never in form. */
		if (fabs(value) < 1e8 && fabs(value) > 1e-13 &&
		    strtod(text, NULL) == strtod(want, NULL))
			ASSERT_STREQ(want, text);
	}
	EXPECT_STREQ("4.400e-06", ended(put_significant(text, 4.4e-6, 4)));
	EXPECT_STREQ("-1.500", ended(put_significant(text, -1.5, 4)));
	EXPECT_STREQ("1000", ended(put_significant(text, 999.96, 4)));
	EXPECT_STREQ("0.001000", ended(put_significant(text, 0.00099999, 4)));
	EXPECT_STREQ("12345678901", ended(put_double(text, 12345678901.2, 9)));
	EXPECT_STREQ("1e+15", ended(put_double(text, 1e15, 9)));
	EXPECT_STREQ("0", ended(put_double(text, -0.0, 9)));
	EXPECT_STREQ("999 ns", ended(put_duration(text, 999)));
	EXPECT_STREQ("1.000 ms", ended(put_duration(text, 999950)));
	EXPECT_STREQ("30.12 s", ended(put_duration(text, 30120000000)));
}

TEST_HARNESS_MAIN
