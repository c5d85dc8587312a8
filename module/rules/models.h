/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Tells what is known of each CPU model. The module and the library look a CPU up here, and
 * then ask about its row: its core designs, its uncore family or its flags. No other
 * file tests a family, model or stepping number.
 */
#ifndef PMURING_RULES_MODELS_H
#define PMURING_RULES_MODELS_H

#include "sources.h"

/* A CPU's identity, as CPUID gives it. */
struct pmr_model {
	u32 vendor; /* enum pmuring_vendor */
	u32 family;
	u32 model;
	u32 stepping;
};

/* The models of an uncore family have the same units. Each group is in order of age. */
enum pmr_uncore_family {
	PMR_UNCORE_NONE,

	PMR_UNCORE_SNBEP,
	PMR_UNCORE_IVBEP,
	PMR_UNCORE_HSX,
	PMR_UNCORE_BDX,
	PMR_UNCORE_SKX,
	PMR_UNCORE_ICX,
	PMR_UNCORE_SPR,
	PMR_UNCORE_GNR,

	PMR_UNCORE_SNB,
	PMR_UNCORE_SKL,
	PMR_UNCORE_ICL,
	PMR_UNCORE_RKL,
	PMR_UNCORE_TGL_L,
	PMR_UNCORE_TGL,
	PMR_UNCORE_ADL,

	PMR_UNCORE_ZEN1,
	PMR_UNCORE_ZEN2,
	PMR_UNCORE_ZEN3,
	PMR_UNCORE_ZEN4,

	PMR_NR_UNCORE_FAMILIES,
};

/* These tell apart models that have the same core design and uncore family. */
enum pmr_model_flag {
	/* The chip is a Xeon's, with its own offcore responses, crystal and libpfm4 names. */
	PMR_MODEL_SERVER = 1 << 0,
	/* It is Nehalem-EX or Westmere-EX, whose memory events differ from the other Xeons'. */
	PMR_MODEL_EX = 1 << 1,
	/* It adds events for persistent memory to those of Skylake-SP. */
	PMR_MODEL_PMEM = 1 << 2,
	/* It encodes a miss in the last-level cache as Arrow Lake does. */
	PMR_MODEL_ARROW_LLC = 1 << 3,
	/* Loads that bypass the cache's usual path are not credited to their source. */
	PMR_MODEL_LOAD_BYPASS = 1 << 4,
	/* Its PCU has no event for frequency transitions. */
	PMR_MODEL_NO_FREQ_TRANS = 1 << 5,
	/* Each L3 spans eight APIC IDs, however many of its threads exist. */
	PMR_MODEL_L3_SPANS_8_IDS = 1 << 6,
	/* Each of AMD's fabrics has this many memory channels, and their events are known. */
	PMR_MODEL_2_CHANNELS = 1 << 7,
	PMR_MODEL_8_CHANNELS = 1 << 8,
};

/* One row of the table. */
struct pmr_model_info {
	u32 vendor;
	u32 first; /* The row covers this range of packed families, models and steppings. */
	u32 last;
	const char *name;
	struct {
		const struct pmr_rules *rules; /* NULL if the design is not known */
		u32 type; /* CPUID leaf 0x1a's EAX on a hybrid, and otherwise 0 */
	} cores[3];
	const struct pmr_energy *energy;
	const struct pmr_cstates *cstates;
	enum pmr_uncore_family uncore;
	u32 flags; /* enum pmr_model_flag */
	const struct pmr_model *lenders; /* see pmr_model_lender() */
};

/* Returns the row of a model. An unlisted one gets a row that claims nothing, never NULL. */
const struct pmr_model_info *pmr_model_info(const struct pmr_model *model);

static inline enum pmr_uncore_family pmr_uncore_family(const struct pmr_model *model)
{
	return pmr_model_info(model)->uncore;
}

/* Returns whether a model has all of @flags. */
bool pmr_model_has(const struct pmr_model *model, u32 flags);

/* Returns whether two CPUs differ at most in their stepping. */
bool pmr_model_same(const struct pmr_model *a, const struct pmr_model *b);

/*
 * A model whose vendor has published no event list borrows those of others. This replaces
 * @model by the @index'th of them, or returns false past the last.
 */
bool pmr_model_lender(struct pmr_model *model, unsigned int index);

/*
 * Returns the rules of a core PMU, which are never NULL for Intel and AMD: an unknown model
 * gets the architectural ones. @core_type is CPUID leaf 0x1a's EAX on a hybrid, and otherwise 0.
 * Their config_mask includes bits that only CPUID can grant, as core.h says.
 */
const struct pmr_rules *pmr_core_rules(const struct pmr_model *model, u32 core_type);

/* Returns the core_type of a hybrid model's @index'th kind of core, or 0 past the last. */
u32 pmr_hybrid_type(const struct pmr_model *model, unsigned int index);

/* Returns the @index'th uncore or energy unit of a model, or NULL past the last. */
const struct pmr_rules *pmr_uncore_rules(const struct pmr_model *model, unsigned int index);

/* Returns the one of those that has this name, or NULL. */
const struct pmr_rules *pmr_uncore_rules_named(const struct pmr_model *model, const char *name);

#endif /* PMURING_RULES_MODELS_H */
