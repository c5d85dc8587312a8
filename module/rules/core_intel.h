/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Declares the designs of Intel's core PMUs, for the table of models. Those marked p, e and lp
 * are a hybrid's performance, efficient and low-power cores.
 */
#ifndef PMURING_RULES_CORE_INTEL_H
#define PMURING_RULES_CORE_INTEL_H

#include "rules.h"

extern const struct pmr_rules pmr_unknown_core, pmr_unknown_p_core, pmr_unknown_e_core,
	pmr_core2_core, pmr_bonnell_core, pmr_nehalem_core, pmr_westmere_core, pmr_westmere_ex_core,
	pmr_snb_core, pmr_snb_ep_core, pmr_ivb_core, pmr_ivb_ep_core, pmr_haswell_core,
	pmr_broadwell_core, pmr_skylake_core, pmr_skylake_512_core, pmr_ice_lake_core,
	pmr_golden_core, pmr_golden_p_core, pmr_golden_512_core, pmr_redwood_512_core,
	pmr_redwood_p_core, pmr_lion_p_core, pmr_panther_core, pmr_coyote_p_core,
	pmr_silvermont_core, pmr_knl_core, pmr_knm_core, pmr_goldmont_core, pmr_goldmont_plus_core,
	pmr_tremont_core, pmr_gracemont_core, pmr_gracemont_e_core, pmr_crestmont_core,
	pmr_crestmont_e_core, pmr_crestmont_lp_core, pmr_skymont_core, pmr_skymont_e_core,
	pmr_wolf_e_core;

#endif /* PMURING_RULES_CORE_INTEL_H */
