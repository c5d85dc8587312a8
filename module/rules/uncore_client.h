/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Declares the units of Intel's client uncore, for the table of models and for module/pmu. */
#ifndef PMURING_RULES_UNCORE_CLIENT_H
#define PMURING_RULES_UNCORE_CLIENT_H

#include "uncore_intel.h"

extern const struct pmr_rules pmr_snb_cbox, pmr_skl_cbox, pmr_icl_cbox, pmr_adl_cbox, pmr_snb_arb,
	pmr_icl_arb, pmr_adl_arb, pmr_snb_clock, pmr_adl_clock, pmr_snb_imc, pmr_tgl_l_imc,
	pmr_tgl_imc;

#endif /* PMURING_RULES_UNCORE_CLIENT_H */
