// SPDX-License-Identifier: GPL-2.0
// run: host
/* Names on machines that no model ID describes: borrowers, guests, and those with SMT on. */
#include "core.h"
#include "events/events.h"
#include "kselftest_harness.h"

FIXTURE(names)
{
	struct pmr_machine machine;
	struct pmr_selection selection;
	struct pmr_resolver *resolver;
	struct pmr_error error;
	char notices[4096];
};

static void notice_keep(void *context, const char *text)
{
	char *notices = context;

	snprintf(notices + strlen(notices), 1024, "%s\n", text);
}

FIXTURE_SETUP(names)
{
	self->error = (struct pmr_error){ .notice = notice_keep, .context = self->notices };
}

FIXTURE_TEARDOWN(names)
{
	pmr_selection_free(&self->selection);
	pmr_resolver_free(self->resolver);
	pmr_machine_free(&self->machine);
}

static int start(FIXTURE_DATA(names) * self, const char *model, const char *lender)
{
	char lists[4096];

	snprintf(lists, sizeof(lists), "%s/lists/intel", getenv("HERE"));
	return pmr_machine_for_model(&self->machine, model, &self->error) ?:
		       pmr_resolver_new(&self->resolver, &self->machine, lender, lists,
					&self->error);
}

static int add(FIXTURE_DATA(names) * self, const char *list)
{
	return pmr_events_add(self->resolver, &self->selection, list, &self->error);
}

TEST_F(names, an_unknown_model_borrows_names_and_says_so_once)
{
	ASSERT_EQ(0, start(self, "GenuineIntel-6-F0", "GenuineIntel-6-55"));
	ASSERT_EQ(0, add(self, "COUNTERS.NARROW,UOPS_ISSUED.ANY"));
	EXPECT_EQ(0x30124, self->selection.events[0].config);
	EXPECT_EQ(0x2a, self->selection.events[0].counters & PMR_GENERAL_MASK);
	EXPECT_EQ(0x3010e, self->selection.events[1].config);
	EXPECT_STREQ(
		"event names on this GenuineIntel-6-F0-0 are borrowed from GenuineIntel-6-55-0\n",
		self->notices);
	EXPECT_STREQ("libpfm4 (borrowed from GenuineIntel-6-55-0)",
		     self->selection.columns[1].source);
}

TEST_F(names, borrowing_gives_no_register_that_the_machine_is_not_known_to_have)
{
	ASSERT_EQ(0, start(self, "GenuineIntel-6-F0", "GenuineIntel-6-55"));
	EXPECT_EQ(-EOPNOTSUPP, add(self, "TWO.CODES"));
	EXPECT_EQ(-EOPNOTSUPP, add(self, "UNC_C_CLOCKTICKS"));
}

TEST_F(names, an_atom_borrows_from_the_e_cores_of_a_hybrid)
{
	ASSERT_EQ(0, start(self, "GenuineIntel-6-AF", "GenuineIntel-6-97"));
	ASSERT_EQ(0, add(self, "UOPS_ISSUED.ANY"));
	EXPECT_EQ(0x3000e, self->selection.events[0].config);
}

TEST_F(names, e_cores_never_get_the_names_of_a_big_core)
{
	ASSERT_EQ(0, start(self, "GenuineIntel-6-97", "GenuineIntel-6-8F"));
	ASSERT_EQ(0, add(self, "UOPS_ISSUED.ANY"));
	ASSERT_EQ(1, self->selection.nr_events);
	EXPECT_STREQ("cpu_core", self->machine.units[self->selection.events[0].unit].name);
}

TEST_F(names, another_vendor_lends_nothing)
{
	EXPECT_EQ(-EINVAL, start(self, "AuthenticAMD-25-11", "GenuineIntel-6-55"));
}

TEST_F(names, a_guest_uses_only_the_counters_and_events_that_it_is_given)
{
	struct pmuring_refusal why;

	ASSERT_EQ(0, start(self, "GenuineIntel-6-5E", NULL));
	self->machine.units[0].counters = BIT_ULL(PMURING_FIXED) | 0x1;
	self->machine.units[0].absent_events = BIT_ULL(4) | BIT_ULL(1);
	EXPECT_EQ(-ENOENT, add(self, "ref-cycles"));
	EXPECT_EQ(-ENOENT, add(self, "cache-misses"));
	ASSERT_EQ(0, add(self, "instructions,cycles"));
	EXPECT_EQ(0, pmr_selection_fit(&self->machine, &self->selection, &why));
	ASSERT_EQ(0, add(self, "branches"));
	EXPECT_EQ(-ENOSPC, pmr_selection_fit(&self->machine, &self->selection, &why));
}

TEST_F(names, only_the_events_that_leak_between_siblings_get_the_notice)
{
	ASSERT_EQ(0, start(self, "GenuineIntel-6-2D", NULL));
	self->machine.units[0].flags |= PMURING_UNIT_HT_LEAK;
	ASSERT_EQ(0, add(self, "r02d4,r01cf"));
	pmr_selection_notices(&self->machine, &self->selection, &self->error);
	EXPECT_STREQ("", self->notices);
	ASSERT_EQ(0, add(self, "r81d0"));
	pmr_selection_notices(&self->machine, &self->selection, &self->error);
	EXPECT_NE(NULL, strstr(self->notices, "Hyper-Threading on, r81d0 leaks"));
}

TEST_F(names, sandy_bridge_eps_loads_from_beyond_the_core_get_a_notice)
{
	ASSERT_EQ(0, start(self, "GenuineIntel-6-2D", NULL));
	ASSERT_EQ(0, add(self, "r01d1,r02d1"));
	pmr_selection_notices(&self->machine, &self->selection, &self->error);
	EXPECT_STREQ("", self->notices);
	ASSERT_EQ(0, add(self, "r04d1"));
	pmr_selection_notices(&self->machine, &self->selection, &self->error);
	EXPECT_NE(NULL, strstr(self->notices, "r04d1 may count too few"));
}

TEST_F(names, a_failed_list_leaves_the_selection_as_it_was)
{
	ASSERT_EQ(0, start(self, "GenuineIntel-6-5E", NULL));
	ASSERT_EQ(0, pmr_event_add(self->resolver, &self->selection, "cycles", true, &self->error));
	EXPECT_EQ(-EEXIST, add(self, "cycles,r1,cpu/event=2,name=r1/"));
	EXPECT_EQ(1, self->selection.nr_events);
	EXPECT_TRUE(self->selection.columns[0].hidden);
	ASSERT_EQ(0, add(self, "cycles,cycles"));
	EXPECT_EQ(1, self->selection.nr_columns);
	EXPECT_FALSE(self->selection.columns[0].hidden);
}

TEST_F(names, the_event_after_the_limit_is_refused)
{
	char event[32];

	ASSERT_EQ(0, start(self, "GenuineIntel-6-5E", NULL));
	for (unsigned int i = 0; i <= PMURING_MAX_EVENTS; i++) {
		snprintf(event, sizeof(event), "cpu/event=1,name=n%u/", i);
		ASSERT_EQ(i < PMURING_MAX_EVENTS ? 0 : -E2BIG, add(self, event));
	}
}

TEST_HARNESS_MAIN
