// SPDX-License-Identifier: GPL-2.0
// run: host
/* Counter assignment, against brute force and in the cases that users have reported. */
#include "core.h"
#include "events/events.h"
#include "kselftest_harness.h"

#define ROUNDS 30000
#define MOST 9

struct trial {
	struct pmr_offer offer;
	struct pmuring_event events[MOST];
	unsigned int nr;
	struct pmr_placement placed[MOST];
	struct pmuring_refusal why;
};

static u64 random_next(u64 *state)
{
	*state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
	return *state >> 33;
}

static int trial_assign(struct trial *t)
{
	static const u16 which[MOST] = { 0, 1, 2, 3, 4, 5, 6, 7, 8 };

	return pmr_assign(&t->offer, t->events, which, t->nr, t->placed, &t->why);
}

static u64 footprint(const struct pmr_placement *place)
{
	return (place->paired ? 3ULL : 1ULL) << place->counter;
}

/* Whether event @i's place is legal beside those of the events before it. */
static bool place_is_legal(const struct trial *t, const struct pmr_placement *places,
			   unsigned int i)
{
	const struct pmr_core *core = t->offer.rules->core;
	const struct pmuring_event *event = &t->events[i];
	const struct pmr_placement *own = &places[i];
	u64 extras = pmr_core_extras(core, event);

	if (!(pmr_event_counters(&t->offer, event) & BIT_ULL(own->counter)) ||
	    (footprint(own) & ~t->offer.counters) ||
	    (extras ? !(extras & BIT_ULL(own->extra)) : own->extra))
		return false;
	for (unsigned int j = 0; j < i; j++) {
		bool general = own->counter < PMURING_FIXED && places[j].counter < PMURING_FIXED;

		if ((footprint(own) & footprint(&places[j])) ||
		    (own->extra && own->extra == places[j].extra &&
		     event->config1 != t->events[j].config1) ||
		    (general &&
		     (pmr_core_is_alone(core, event) || pmr_core_is_alone(core, &t->events[j]))))
			return false;
	}
	return true;
}

static bool brute_force(const struct trial *t, struct pmr_placement *places, unsigned int i)
{
	if (i == t->nr)
		return true;
	places[i].paired = pmr_core_is_paired(t->offer.rules->core, t->events[i].config);
	for (u64 left = pmr_event_counters(&t->offer, &t->events[i]); left; left &= left - 1) {
		places[i].counter = __ffs64(left);
		for (places[i].extra = 0; places[i].extra < PMR_NR_EXTRAS; places[i].extra++)
			if (place_is_legal(t, places, i) && brute_force(t, places, i + 1))
				return true;
	}
	return false;
}

/* Events that differ from each other, so that none may share a counter. */
static void trial_invent(struct trial *t, u64 *seed)
{
	static const u16 codes[] = { 0x003c, 0x00c0, 0x0300, 0x0400, 0x0148, 0x02a3, 0x08a3, 0x04a4,
				     0x20d1, 0x01b7, 0x01bb, 0x02b7, 0x012a, 0x012b, 0x01c6, 0xff03,
				     0x0803, 0x412e, 0x00c5, 0x0160, 0x0073, 0x01b1 };
	static const u64 values[] = { 0x10001, 0x10002, 0x10004, 0x4000000001, 0x11 };
	static const char *const models[] = {
		"GenuineIntel-6-1A",  "GenuineIntel-6-2D", "GenuineIntel-6-3F",
		"GenuineIntel-6-5E",  "GenuineIntel-6-8F", "GenuineIntel-6-37",
		"GenuineIntel-6-BD",  "GenuineIntel-6-DD", "AuthenticAMD-23-31",
		"AuthenticAMD-25-11",
	};
	unsigned int wanted = 1 + random_next(seed) % (MOST - 2);
	struct pmr_error error;
	struct pmr_model model;

	pmr_model_parse(models[random_next(seed) % ARRAY_SIZE(models)], &model, &error);
	t->offer.rules = pmr_core_rules(&model, 0);
	t->offer.config_mask = t->offer.rules->config_mask;
	/* Sometimes the firmware has taken one. */
	t->offer.counters = t->offer.rules->counters & ~BIT_ULL(random_next(seed) % 16);
	for (t->nr = 0; t->nr < wanted;) {
		struct pmuring_event *event = &t->events[t->nr];
		bool fresh = true;

		*event = (struct pmuring_event){
			.config = codes[random_next(seed) % ARRAY_SIZE(codes)] |
				  (1 + random_next(seed) % 3) << 16,
			.counters = random_next(seed) % 3 ? 0 : random_next(seed) % 256,
		};
		if (pmr_core_extra(t->offer.rules->core, event->config)) {
			event->config1 = values[random_next(seed) % ARRAY_SIZE(values)];
			event->config |= (u64)t->nr << 24;
		}
		for (unsigned int i = 0; i < t->nr; i++)
			fresh &= t->events[i].config != event->config;
		t->nr += fresh && !pmr_event_check(&t->offer, event, &t->why);
	}
}

TEST(a_placement_is_found_whenever_brute_force_finds_one)
{
	unsigned int fits = 0;
	u64 seed = 1;

	for (unsigned int round = 0; round < ROUNDS; round++) {
		struct pmr_placement places[MOST];
		struct trial t = {};
		int err;

		trial_invent(&t, &seed);
		err = trial_assign(&t);
		ASSERT_EQ(brute_force(&t, places, 0), !err) TH_LOG("round %u", round);
		fits += !err;
		for (unsigned int i = 0; !err && i < t.nr; i++) {
			u64 config = pmr_core_recode(t.offer.rules->core, t.events[i].config,
						     t.placed[i].extra);

			ASSERT_TRUE(place_is_legal(&t, t.placed, i)) TH_LOG("round %u", round);
			ASSERT_EQ(t.placed[i].counter < PMURING_FIXED ?
					  pmr_core_general(t.offer.rules->core, config) |
						  PMR_SEL_ENABLE :
					  config & PMR_SEL_MODE,
				  t.placed[i].select);
		}
		if (err)
			ASSERT_LT(t.why.event, t.nr);
	}
	/* Both outcomes must be common, or the comparison shows nothing. */
	EXPECT_GT(fits, ROUNDS / 4);
	EXPECT_LT(fits, ROUNDS * 3 / 4);
}

TEST(no_core_takes_an_interrupt_pin_or_guest_bit)
{
	for (u32 id = 0; id < 2 * 32 * 256; id++) {
		struct pmr_model model = { 1 + id / (32 * 256), id / 256 % 32, id % 256 };
		u64 forbidden = PMR_SEL_INT | PMR_SEL_PIN | GENMASK_ULL(39, 37) |
				GENMASK_ULL(63, 48);
		const u32 types[] = { 0, 0x40000001, 0x20000002, 0x20000003 };

		/* On Intel, 34 and 35 belong to PEBS and to branch logging. */
		forbidden |= model.vendor == PMURING_VENDOR_AMD ? GENMASK_ULL(47, 36) :
								  GENMASK_ULL(35, 34);
		for (unsigned int i = 0; i < ARRAY_SIZE(types); i++)
			ASSERT_EQ(0, pmr_core_rules(&model, types[i])->config_mask & forbidden);
	}
}

/* Returns "" if the events fit on a model, with their places in @placed, or else the refusal. */
static const char *fit(const char *model, const char *list, struct pmr_placement *placed)
{
	static struct pmr_error error;
	struct pmr_selection selection = {};
	struct pmr_resolver *resolver;
	struct pmr_machine machine;
	struct trial t = {};

	error.text[0] = '\0';
	pmr_machine_for_model(&machine, model, &error);
	pmr_resolver_new(&resolver, &machine, NULL, NULL, &error);
	if (!pmr_events_add(resolver, &selection, list, &error) &&
	    pmr_selection_fit(&machine, &selection, &t.why))
		pmr_refusal_describe(&machine, &selection, &t.why, &error);
	if (!error.text[0] && placed) {
		t.offer = pmr_machine_offer(&machine, selection.events[0].unit);
		t.nr = selection.nr_events;
		memcpy(t.events, selection.events, t.nr * sizeof(*t.events));
		trial_assign(&t);
		memcpy(placed, t.placed, sizeof(t.placed));
	}
	pmr_selection_free(&selection);
	pmr_resolver_free(resolver);
	pmr_machine_free(&machine);
	return error.text;
}

#define SNB "GenuineIntel-6-2D"
#define SKL "GenuineIntel-6-5E"
#define SPR "GenuineIntel-6-8F"
#define ZEN2 "AuthenticAMD-23-31"
#define OFFCORE(value) "cpu/event=0xb7,umask=1,offcore_rsp=" #value ",name=" #value "/"

TEST(a_second_mode_of_cycles_takes_a_general_counter)
{
	struct pmr_placement placed[MOST] = {};

	ASSERT_STREQ("", fit(SNB, "cycles,cycles:k,ref-cycles:u", placed));
	EXPECT_EQ(PMURING_FIXED + 1, placed[0].counter);
	EXPECT_EQ(0x42003c, placed[1].select);
	EXPECT_EQ(PMURING_FIXED + 2, placed[2].counter);
	EXPECT_EQ(PMR_SEL_USR, placed[2].select);
}

TEST(a_pseudo_code_never_reaches_a_select)
{
	struct pmr_placement placed[MOST] = {};

	ASSERT_STREQ("", fit(SNB, "r0200,r0200:k", placed));
	EXPECT_EQ(0x42003c, placed[1].select);
	EXPECT_STREQ(
		"too many events: ref-cycles, ref-cycles:k need more than cpu's fixed counter 2: count them in separate runs",
		fit(SNB, "ref-cycles,ref-cycles:k,bus-cycles", NULL));
	ASSERT_STREQ("", fit(SPR, "ref-cycles,ref-cycles:k", placed));
	EXPECT_EQ(0x42013c, placed[1].select);
}

TEST(equal_events_share_a_counter)
{
	struct pmr_placement placed[MOST] = {};

	ASSERT_STREQ("", fit(SNB, "r1,r2,r3,branches,rc4,0x4300c4,r0200,cycles", placed));
	EXPECT_EQ(placed[3].counter, placed[4].counter);
	EXPECT_EQ(placed[3].counter, placed[5].counter);
	EXPECT_EQ(placed[6].counter, placed[7].counter);
}

TEST(five_events_on_four_counters_are_refused_by_name)
{
	EXPECT_STREQ(
		"too many events: r1, r2, r3, r4, r5 need more than cpu's counters 0-3: count them in separate runs",
		fit(SNB, "instructions,r1,r2,r3,r4,r5", NULL));
	EXPECT_STREQ(
		"too many events: r0148, r02a3 need more than cpu's counter 2: count them in separate runs",
		fit(SNB, "r0148,r1,r02a3", NULL));
}

TEST(a_second_offcore_value_moves_and_a_third_is_refused)
{
	struct pmr_placement placed[MOST] = {};

	ASSERT_STREQ("", fit(SKL, OFFCORE(0x10001) "," OFFCORE(0x10002), placed));
	EXPECT_EQ(0x4301b7, placed[0].select);
	EXPECT_EQ(PMR_EXTRA_OFFCORE0, placed[0].extra);
	EXPECT_EQ(0x4301bb, placed[1].select);
	EXPECT_EQ(PMR_EXTRA_OFFCORE1, placed[1].extra);
	EXPECT_STREQ(
		"0x10001 and 0x10004 need different values of offcore_rsp, and a third holds the other register: count them in separate runs",
		fit(SKL, OFFCORE(0x10001) "," OFFCORE(0x10002) "," OFFCORE(0x10004), NULL));
}

TEST(a_value_that_only_one_register_takes_gets_it)
{
	struct pmr_placement placed[MOST] = {};

	ASSERT_STREQ("",
		     fit("GenuineIntel-6-37", OFFCORE(0x10001) "," OFFCORE(0x4000000001), placed));
	EXPECT_EQ(0x4302b7, placed[0].select);
	EXPECT_EQ(0x4301b7, placed[1].select);
}

TEST(a_frontend_event_leaves_only_the_fixed_counters)
{
	EXPECT_STREQ("",
		     fit(SKL, "cpu/event=0xc6,umask=1,frontend=0x11/,cycles,instructions", NULL));
	EXPECT_STREQ(
		"dsb must have the general counters to itself, and branches needs one: count them in separate runs",
		fit(SKL, "branches,cpu/event=0xc6,umask=1,frontend=0x11,name=dsb/", NULL));
}

TEST(amd_flops_take_an_even_counter_and_the_next)
{
	struct pmr_placement placed[MOST] = {};

	ASSERT_STREQ("", fit(ZEN2, "cycles,rff03,instructions,r0803", placed));
	EXPECT_EQ(0x3f, footprint(&placed[0]) | footprint(&placed[1]) | footprint(&placed[2]) |
				footprint(&placed[3]));
	EXPECT_EQ(0, (placed[1].counter | placed[3].counter) & 1);
	EXPECT_NE(NULL, strstr(fit(ZEN2, "cycles,rff03,r0803,r0103", NULL), "takes two"));
}

TEST(a_box_is_shared_only_by_the_events_that_reach_it)
{
	EXPECT_STREQ("",
		     fit(SPR, "uncore_cha_0/event=0x36,umask=1/,uncore_cha_1/event=0x36,umask=2/",
			 NULL));
	EXPECT_NE(NULL,
		  strstr(fit(SPR, "uncore_cha_1/event=0x36,umask=1/,uncore_cha/event=0x36,umask=2/",
			     NULL),
			 "need more than cha's counter 0"));
}

TEST_HARNESS_MAIN
