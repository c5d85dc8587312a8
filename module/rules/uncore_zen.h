/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Declares the units of AMD Zen's uncore, for the table of models and for module/pmu. */
#ifndef PMURING_RULES_UNCORE_ZEN_H
#define PMURING_RULES_UNCORE_ZEN_H

#include "rules.h"

extern const struct pmr_rules pmr_zen1_l3, pmr_zen3_l3, pmr_zen1_df, pmr_zen2_df, pmr_zen4_df,
	pmr_zen4_umc;

#endif /* PMURING_RULES_UNCORE_ZEN_H */
