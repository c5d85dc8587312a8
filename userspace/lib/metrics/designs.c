// SPDX-License-Identifier: MIT
/* Designs follow the rules' microarchitectures, and split those whose events differ by model. */
#include "builtins.h"
#include "core.h"

static const enum pmr_design designs[] = {
	[PMR_UARCH_INTEL] = PMR_OTHER_INTEL,
	[PMR_UARCH_NEHALEM] = PMR_NEHALEM,
	[PMR_UARCH_WESTMERE] = PMR_NEHALEM,
	[PMR_UARCH_SANDY_BRIDGE] = PMR_SANDY_BRIDGE,
	[PMR_UARCH_IVY_BRIDGE] = PMR_IVY_BRIDGE,
	[PMR_UARCH_HASWELL] = PMR_HASWELL,
	[PMR_UARCH_BROADWELL] = PMR_BROADWELL,
	[PMR_UARCH_SKYLAKE] = PMR_SKYLAKE,
	[PMR_UARCH_ICE_LAKE] = PMR_ICE_LAKE,
	[PMR_UARCH_GOLDEN_COVE] = PMR_GOLDEN_COVE,
	[PMR_UARCH_REDWOOD_COVE] = PMR_GOLDEN_COVE,
	[PMR_UARCH_LION_COVE] = PMR_LION_COVE,
	[PMR_UARCH_COYOTE_COVE] = PMR_COYOTE_COVE,
	[PMR_UARCH_SILVERMONT] = PMR_SILVERMONT,
	[PMR_UARCH_KNIGHTS_LANDING] = PMR_SILVERMONT,
	[PMR_UARCH_GOLDMONT] = PMR_GOLDMONT,
	[PMR_UARCH_TREMONT] = PMR_TREMONT,
	[PMR_UARCH_GRACEMONT] = PMR_GRACEMONT,
	[PMR_UARCH_CRESTMONT] = PMR_CRESTMONT,
	[PMR_UARCH_SKYMONT] = PMR_SKYMONT,
	[PMR_UARCH_ARCTIC_WOLF] = PMR_ARCTIC_WOLF,
	[PMR_UARCH_ZEN1] = PMR_ZEN,
	[PMR_UARCH_ZEN2] = PMR_ZEN2,
	[PMR_UARCH_ZEN3] = PMR_ZEN3,
	[PMR_UARCH_ZEN4] = PMR_ZEN4,
	[PMR_UARCH_ZEN5] = PMR_ZEN5,
};

/* The rules treat later parts as Zen 5, but their events and width are their own. */
static bool model_is_zen5(const struct pmr_model *model)
{
	u32 number = model->model;

	return model->family == 0x1a &&
	       (number < 0x50 || (number >= 0x60 && number < 0x80) || (number & ~7) == 0xd0);
}

enum pmr_design pmr_design_of(const struct pmr_model *model, u32 core_type)
{
	const struct pmr_rules *rules = pmr_core_rules(model, core_type);
	enum pmr_design design = 0;

	if (rules && rules->core->uarch < ARRAY_SIZE(designs))
		design = designs[rules->core->uarch];
	if (design == PMR_SKYLAKE && (model->model == 0x55 || model->model == 0x66))
		return PMR_SKYLAKE_512;
	if (design == PMR_GOLDEN_COVE && !pmr_hybrid_type(model, 0))
		return PMR_GOLDEN_COVE_512;
	if (design == PMR_GOLDMONT && model->model == 0x7a)
		return PMR_GOLDMONT_PLUS;
	/* Intel has published no list for Diamond Rapids, and umasks move between its big cores. */
	if (design == PMR_COYOTE_COVE && !pmr_hybrid_type(model, 0))
		return PMR_OTHER_INTEL;
	if (design == PMR_ZEN5 && !model_is_zen5(model))
		return PMR_OTHER;
	return design ?: PMR_OTHER;
}
