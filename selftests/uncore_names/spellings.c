// SPDX-License-Identifier: GPL-2.0
/*
 * Uncore events as users of perf, PCM and Intel's lists type them.
 *
 * run: host
 */
#include "kselftest_harness.h"
#include "names.h"

#define SNBEP "GenuineIntel-6-2D"
#define IVBEP "GenuineIntel-6-3E"
#define HSX "GenuineIntel-6-3F"
#define BDX "GenuineIntel-6-4F"
#define SKX "GenuineIntel-6-55-4"
#define ICX "GenuineIntel-6-6A"
#define SPR "GenuineIntel-6-8F"
#define GNR "GenuineIntel-6-AD"
#define SKL "GenuineIntel-6-5E"
#define ADL "GenuineIntel-6-97"
#define ZEN2 "AuthenticAMD-23-31"
#define ZEN3 "AuthenticAMD-25-21"
#define ZEN4 "AuthenticAMD-25-11"

#define BOX(n) .box = (n) + 1
#define FIXED (1ULL << PMURING_FIXED)

struct spelling {
	const char *model;
	const char *text;
	const char *unit;
	u64 select;
	u64 config1;
	u64 counters; /* 0 if not of interest */
	u64 second; /* the select of a second event that is added to the first */
	u32 box; /* plus one; 0 for all */
};

static const struct spelling without_list[] = {
	{ SNBEP, "UNC_P_FREQ_TRANS_CYCLES", "pcu", 0x600000 },
	{ SNBEP, "unc_p_freq_trans_cycles", "pcu", 0x600000 },
	{ SNBEP, "UNC_P_CLOCKTICKS", "pcu", 0x400000 },
	{ IVBEP, "UNC_P_FREQ_TRANS_CYCLES", "pcu", 0x400060 },
	{ HSX, "UNC_P_FREQ_TRANS_CYCLES", "pcu", 0x400074 },
	{ SKX, "UNC_P_FREQ_TRANS_CYCLES", "pcu", 0x400074 },
	{ ICX, "UNC_P_FREQ_TRANS_CYCLES", "pcu", 0x400074 },
	{ SPR, "UNC_P_FREQ_TRANS_CYCLES", "pcu", 0x400074 },
	{ SPR, "UNC_P_CLOCKTICKS", "pcu", 0x400001 },
	{ SNBEP, "UNC_P_TOTAL_TRANSITION_CYCLES", "pcu", 0x60000b },
	{ SNBEP, "uncore_pcu/event=0x100/", "pcu", 0x600000 },
	{ SNBEP, "uncore_pcu/event=0x80,occ_sel=2,occ_edge=1/", "pcu", 0x80408080 },
	{ BDX, "uncore_pcu/event=0x80,occ_sel=1/", "pcu", 0x404080, .counters = 0xe },
	{ HSX, "uncore_pcu/event=0xd,filter_band2=24/", "pcu", 0x40000d, 0x180000 },
	{ SNBEP, "pcu/config=0x624000/", "pcu", 0x604000 },
	{ SNBEP, "pcu/config=0x500001/", "pcu", 0x400001 },

	{ SNBEP, "uncore_imc/cas_count_read/", "imc", 0x400304 },
	{ SKX, "UNC_M_CAS_COUNT.RD", "imc", 0x400304 },
	{ ICX, "uncore_imc/cas_count_read/", "imc", 0x400f04 },
	{ SPR, "UNC_M_CAS_COUNT.RD", "imc", 0x40cf05 },
	{ GNR, "cas_count_read", "imc", 0x40cf05, .second = 0x40cf06 },
	{ SKX, "uncore_imc_3/cas_count_write/", "imc", 0x400c04, BOX(3) },
	{ SKX, "UNCORE_IMC_0/event=4,umask=3/", "imc", 0x400304, BOX(0) },
	{ SKX, "imc/fixed,name=DRAM_CLOCKS/", "imc", 0x4000ff, .counters = FIXED },
	{ HSX, "uncore_clockticks", "ubox", 0x4000ff, .counters = FIXED },
	{ SPR, "uncore_clockticks", "cha", 0x400001, BOX(0) },

	{ SPR, "uncore_cha/event=0x35,umask=0xc816fe01/", "cha", 0x00c816fe00400135 },
	{ SPR, "uncore_cha/event=0x36,umask=0xc816fe01/", "cha", 0x00c816fe00400136, 0, 0x1 },
	{ SPR, "uncore_cha/event=1,tid_en,filter_tid=0x3ff/", "cha", 0x410001, 0x3ff },
	{ SKX, "cha/config=0x402135,config2=0x40433,name=X", "cha", 0x402135, 0x4043300000000 },
	{ HSX, "cbo/config=0x334,config1=0xfe0000/", "cbox", 0x400334, 0xfe0000 },
	{ SNBEP, "uncore_cbox_7/event=0x35,umask=1,filter_opc=0x182/", "cbox", 0x400135, 0xc1000000,
	  0x3, BOX(7) },
	{ SKX, "iio/config=0x0000701000400183,name=X", "iio", 0x0000701000400183, 0, 0x3 },
	{ ICX, "uncore_iio_2/event=0x83,umask=4,ch_mask=1,fc_mask=7/", "iio", 0x0007001000400483,
	  BOX(2) },

	{ SKL, "uncore_imc/data_reads/", "imc_free_running", PMR_IMC_READ },
	{ SKL, "uncore_imc/event=0x02/", "imc_free_running", PMR_IMC_WRITE },
	{ SKL, "uncore_cbox_0/clockticks/", "clock", 0x4000ff, .counters = FIXED },
	{ SKL, "uncore_arb/event=0x80,umask=1,cmask=1/", "arb", 0x1400180, .counters = 0x1 },
	{ ADL, "uncore_imc_free_running_1/event=0xff,umask=0x30/", "imc_free_running",
	  PMR_IMC_WRITE, BOX(1) },
	{ ICX, "uncore_imc_free_running/event=0xff,umask=0x10/", "imc_free_running", PMR_IMC_DCLK },
	{ SKX, "uncore_iio_free_running/event=0xff,umask=0x25/", "iio_free_running",
	  PMR_IIO_OUT + 1 },
	{ ICX, "uncore_iio_free_running/event=0xff,umask=0x25/", "iio_free_running",
	  PMR_IIO_IN + 5 },
	{ ADL, "uncore_imc_free_running_0/data_read/", "imc_free_running", PMR_IMC_READ, BOX(0) },
	{ SKL, "uncore_imc/gt_requests/", "imc_free_running", PMR_IMC_GT },
	{ SPR, "uncore_iio_free_running/bw_in_port7/", "iio_free_running", PMR_IIO_IN + 7 },
	{ SNBEP, "power/energy-pkg/", "power", PMR_ENERGY_PKG },
	{ SNBEP, "power/event=0x02/", "power", PMR_ENERGY_PKG },
	{ ZEN2, "energy-core", "power_core", PMR_ENERGY_CORES },

	{ ZEN2, "amd_l3/event=4,umask=0xff/", "amd_l3", 0xff0f00000040ff04 },
	{ ZEN4, "amd_l3/event=4,umask=0xff/", "amd_l3", 0x0300c0000040ff04 },
	{ ZEN4, "amd_l3/event=4,umask=0xff,coreid=2/", "amd_l3", 0x030048000040ff04 },
	{ ZEN2, "amd_df/event=0x1c7,umask=0x38/", "amd_df", 0x1004038c7 },
	{ ZEN3, "dram_lines", "amd_df", 0x403807, .second = 0x403847 },
	{ ZEN4, "amd_df/event=0x1f,umask=0x7fe/", "amd_df", 0x740fe1f },
	{ ZEN4, "cas_count_write", "amd_umc", 0x8000020a },
	{},
};

static const struct spelling with_list[] = {
	{ SNBEP, "UNC_P_FREQ_TRANS_CYCLES", "pcu", 0x600000 },
	{ SNBEP, "UNC_P_TOTAL_TRANSITION_CYCLES", "pcu", 0x60000b },
	{ SNBEP, "UNC_P_POWER_STATE_OCCUPANCY.CORES_C3", "pcu", 0x408080 },
	{ SNBEP, "pcu/UNC_P_FREQ_BAND1_CYCLES,filter_band1=20/", "pcu", 0x40000c, 0x1400 },
	{ HSX, "cbox/UNC_C_LLC_LOOKUP.DATA_READ,filter_state=0x7f/", "cbox", 0x400334, 0xfe0000 },
	{ SKX,
	  "cha/UNC_CHA_TOR_INSERTS.IA_MISS,filter_rem,filter_loc,filter_nm,filter_not_nm,filter_all_op/",
	  "cha", 0x402135, 0x3b00000000 },
	{ GNR, "unc_m_cas_count_sch0.rd", "imc", 0x40cf05 },
	{ GNR, "unc_m_cas_count_sch1.rd", "imc", 0x40cf06 },
	{ SPR, "UNC_CHA_TOR_OCCUPANCY.IA_MISS_DRD_LOCAL", "cha", 0x00c816fe00400136, 0, 0x1 },
	{ SKX, "UNC_CHA_TOR_INSERTS.IA_MISS_DRD", "cha", 0x402135, 0x4043300000000 },
	{ SPR, "UNC_IIO_DATA_REQ_OF_CPU.MEM_READ.PART0", "iio", 0x0007001000400483, 0, 0x3 },
	{ GNR, "UNC_IIO_DATA_REQ_OF_CPU.MEM_READ.PART0", "iio", 0x0007001000400483, 0, 0x3 },
	{ SKX, "UNC_U_CLOCKTICKS", "ubox", 0x4000ff, .counters = FIXED },
	{ ICX, "UNC_M_CLOCKTICKS_FREERUN", "imc_free_running", PMR_IMC_DCLK },
	{ ADL, "UNC_MC1_WRCAS_COUNT_FREERUN", "imc_free_running", PMR_IMC_WRITE, BOX(1) },
	{},
};

static bool spelling_holds(const struct names *names, const struct spelling *want)
{
	const struct pmuring_event *event = names->selection.events;
	struct pmr_offer offer = names_offer(names, 0);

	return names->selection.nr_events == 1U + !!want->second &&
	       !strcmp(offer.rules->name, want->unit) && names_select(names, 0) == want->select &&
	       event->config1 == want->config1 && event->box + 1 == want->box &&
	       (!want->counters || pmr_event_counters(&offer, event) == want->counters) &&
	       (!want->second || names_select(names, 1) == want->second);
}

static unsigned int spellings_failed(const struct spelling *want, const char *dir)
{
	unsigned int failed = 0;
	struct names names;

	for (; want->model; want++) {
		int err = names_open(&names, want->model, dir) ?: names_resolve(&names, want->text);

		if (err || !spelling_holds(&names, want)) {
			printf("# %s on %s gave %#llx %s\n", want->text, want->model,
			       err ? 0 : names_select(&names, 0), names.error.text);
			failed++;
		}
		names_close(&names);
	}
	return failed;
}

TEST(spellings_that_need_no_list)
{
	EXPECT_EQ(0, spellings_failed(without_list, NULL));
}

TEST(names_from_intels_lists)
{
	if (!perfmon_dir())
		SKIP(return, "no checkout of intel/perfmon");
	EXPECT_EQ(0, spellings_failed(with_list, perfmon_dir()));
}

/* Returns 0 if the events can all be counted at once; otherwise the error has the reason. */
static int names_fit(struct names *names, const char *list)
{
	struct pmuring_refusal why = {};
	int err = names_resolve(names, list);

	if (!err && pmr_selection_fit(&names->machine, &names->selection, &why))
		err = pmr_refusal_describe(&names->machine, &names->selection, &why, &names->error);
	return err;
}

TEST(refusals_name_their_cause)
{
	static const char *const cases[][4] = {
		{ SKX, "uncore_upi/event=1/", "upi", "not supported" },
		{ "GenuineIntel-6-66", "uncore_cbox/event=0x34/", "cbox", "not supported" },
		{ ADL, "uncore_imc/event=2/", "imc", "not supported" },
		{ SKX, "uncore_imc_256/event=4/", "box", "256" },
		{ SNBEP, "power/event=4/", "power", "no such counter" },
		{ HSX, "uncore_pcu/event=0x100/", "event", "0x100" },
		{ HSX, "uncore_cbox/event=0x34,umask=3/", "filter_state=0x7f", "" },
		{ SNBEP, "uncore_cbox/event=0x35,umask=1/", "filter_opc", "" },
		{ SKX, "uncore_cha/event=0x35,umask=0x21/", "filter_all_op", "" },
		{ SKX, "uncore_cha/event=0x36,umask=0x21,filter_loc,filter_all_op/", "filter_nm",
		  "" },
		{ HSX, "UNC_M_CAS_COUNT.RD_WMM", "libpfm4", "--events-dir" },
		{ SPR, "cha/config=0x136,name=first/,cha/config=0x236,name=second/", "first",
		  "second" },
		{ HSX,
		  "cbo/event=0x35,umask=1,filter_opc=0x182,name=reads/,cbo/event=0x35,umask=3,filter_opc=0x180,name=rfos/",
		  "reads", "rfos" },
	};
	struct names names;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		int err = names_open(&names, cases[i][0], NULL) ?: names_fit(&names, cases[i][1]);

		printf("# %s\n", names.error.text);
		EXPECT_GT(0, err);
		EXPECT_NE(NULL, strstr(names.error.text, cases[i][2]));
		EXPECT_NE(NULL, strstr(names.error.text, cases[i][3]));
		names_close(&names);
	}
}

TEST(events_share_a_box_in_any_order)
{
	static const char *const cases[][2] = {
		{ SPR, "cha/event=0x35,umask=1/,cha/event=1/,cha/event=0x36,umask=1/" },
		{ SPR, "cha/event=0x36,umask=1/,cha/event=0x35,umask=1/,cha/event=1/" },
		{ HSX,
		  "cbo/event=0x34,umask=3,filter_state=1/,cbo/event=0x35,umask=1,filter_opc=0x182/" },
		{ SNBEP,
		  "pcu/event=0xb,filter_band0=12/,pcu/event=0xc,filter_band1=20/,pcu/event=0x10b/" },
	};
	struct names names;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		int err = names_open(&names, cases[i][0], NULL) ?: names_fit(&names, cases[i][1]);

		if (err)
			printf("# %s\n", names.error.text);
		EXPECT_EQ(0, err);
		names_close(&names);
	}
}

TEST_HARNESS_MAIN
