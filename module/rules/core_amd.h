/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Declares the designs of AMD's core PMUs, for the table of models. */
#ifndef PMURING_RULES_CORE_AMD_H
#define PMURING_RULES_CORE_AMD_H

#include "rules.h"

extern const struct pmr_rules pmr_old_amd_core, pmr_bulldozer_core, pmr_zen1_core, pmr_zen2_core,
	pmr_zen3_core, pmr_zen4_core, pmr_zen5_core, pmr_zen6_core;

#endif /* PMURING_RULES_CORE_AMD_H */
