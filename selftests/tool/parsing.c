// SPDX-License-Identifier: GPL-2.0
/*
 * Times, lists of CPUs and quoting.
 * run: host
 */
#include <stdlib.h>

#include "run/cpuset.h"
#include "kselftest_harness.h"
#include "times.h"

TEST(times_are_exact)
{
	static const struct {
		const char *text;
		u64 ns;
	} cases[] = {
		{ "100", 100000000 }, { "0.1", 100000 },	{ "100us", 100000 },
		{ "100 US", 100000 }, { "100\u00b5s", 100000 }, { "1.001ms", 1001000 },
		{ ".5s", 500000000 }, { "2m", 120000000000 },	{ "1.5h", 5400000000000 },
		{ "7ns", 7 },	      { "0.000000001s", 1 },
	};
	u64 ns;

	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(time_read(cases[i].text, NSEC_PER_MSEC, &ns), 0);
		EXPECT_EQ(ns, cases[i].ns);
	}
}

TEST(bad_times_are_refused)
{
	static const char *const cases[] = {
		"",
		"ms",
		".",
		"1..2s",
		"1e3",
		"1,5s",
		"-1s",
		"0.5ns",
		"1ks",
		"1s 2s",
		"99999h",
		"0x10",
		"18446744073709551617ns",
		"999999999999999999999999999999999999999999h",
	};
	u64 ns;

	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_LT(time_read(cases[i], NSEC_PER_MSEC, &ns), 0)
		TH_LOG("'%s' was taken", cases[i]);
	}
}

TEST(a_time_reads_back)
{
	char text[PMURING_TIME_SIZE];

	srandom(1);
	for (int i = 0; i < 100000; i++) {
		u64 ns = random() >> (random() % 32), back;

		for (long zeros = random() % 9; zeros; zeros--)
			ns *= 10;
		ASSERT_EQ(time_read(pmuring_time_text(ns, text), 0, &back), 0);
		ASSERT_EQ(back, ns);
	}
	EXPECT_STREQ(pmuring_time_text(100000, text), "100us");
	EXPECT_STREQ(pmuring_time_text(2500, text), "2.5us");
}

TEST(lists_of_cpus)
{
	static const struct {
		const char *text;
		u64 mask; /* 0 if refused */
	} cases[] = {
		{ "0", 1 },
		{ "0-3,8", 0x10f },
		{ "2, 1,2\n", 6 },
		{ "0-9:3", 0x249 },
		{ "010", 0x400 },
		{ "" },
		{ "1," },
		{ ",1" },
		{ "3-1" },
		{ "-1" },
		{ "1-" },
		{ "0-3:0" },
		{ "1 2" },
		{ "all" },
		{ "15" },
		{ "16" },
		{ "14-99999999999999999999" },
		{ "4294967296" },
	};
	struct pmuring_cpu infos[16] = { [0 ... 14] = { .online = 1 } };
	const struct pmr_machine machine = { .cpus = infos, .nr_cpus = ARRAY_SIZE(infos) };
	struct pmr_error error = {};

	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		struct pmr_cpuset cpus;
		u64 mask = 0;

		if (!pmr_cpuset_parse(&cpus, cases[i].text, &machine, &error)) {
			memcpy(&mask, &cpus, sizeof(mask));
			EXPECT_NE(mask, 0);
		}
		EXPECT_EQ(mask, cases[i].mask)
		TH_LOG("for '%s'", cases[i].text);
	}
}

TEST(a_shell_reads_quoted_words_back)
{
	static char *const words[] = { "printf",    "<%s>", "",	 "a b",	 "it's",
				       "$(echo x)", "*",    "~", "a\nb", NULL };
	char *command = pmuring_shell_join(words), said[64] = "";
	FILE *shell = popen(command, "r");

	ASSERT_NE(shell, NULL);
	EXPECT_GT(fread(said, 1, sizeof(said) - 1, shell), 0);
	EXPECT_STREQ(said, "<><a b><it's><$(echo x)><*><~><a\nb>");
	pclose(shell);
	free(command);
}

TEST_HARNESS_MAIN
