// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The exact list of models. One address means different things on different parts,
 * so a model that is not listed gets no uncore and no energy counters.
 */
#include "core.h"
#include "uncore_models.h"

#define CORES BIT_ULL(PMR_ENERGY_CORES)
#define PKG BIT_ULL(PMR_ENERGY_PKG)
#define RAM BIT_ULL(PMR_ENERGY_RAM)
#define GPU BIT_ULL(PMR_ENERGY_GPU)
#define PSYS BIT_ULL(PMR_ENERGY_PSYS)

struct energy {
	struct pmr_rules rules;
	enum pmr_energy_unit unit;
};

static const char *const energy_sources[] = {
	"", /* there is no counter 0 */
	[PMR_ENERGY_CORES] = "energy-cores",
	[PMR_ENERGY_PKG] = "energy-pkg",
	[PMR_ENERGY_RAM] = "energy-ram",
	[PMR_ENERGY_GPU] = "energy-gpu",
	[PMR_ENERGY_PSYS] = "energy-psys",
	NULL,
};

static const char *const core_energy_sources[] = { "", "energy-core", NULL };

static const struct pmr_field energy_fields[] = { { "event", PMR_UNCORE_EVENT }, {} };

/* The library turns perf's event=0xff,umask=N into a counter's number. */
const struct pmr_field pmr_free_running_fields[] = {
	{ "event", PMR_UNCORE_EVENT },
	{ "umask", PMR_UNCORE_UMASK },
	{},
};

/* clang-format off */
#define ENERGY_RULES(unit, where, names, mask) \
	{ .name = unit, .scope = where, \
	  .flags = PMURING_UNIT_FREE_RUNNING | PMURING_UNIT_ENERGY, .sources = names, \
	  .counters = (mask), .fields = energy_fields }
#define ENERGY(mask, quirk) \
	{ ENERGY_RULES("power", PMURING_SCOPE_DIE, energy_sources, mask), \
	  PMR_ENERGY_UNIT_##quirk }
/* clang-format on */

static const struct energy snb_energy = ENERGY(CORES | PKG | GPU, PLAIN);
static const struct energy hsw_energy = ENERGY(CORES | PKG | RAM | GPU, PLAIN);
static const struct energy skl_energy = ENERGY(CORES | PKG | RAM | GPU | PSYS, PLAIN);
static const struct energy snbep_energy = ENERGY(CORES | PKG | RAM, PLAIN);
static const struct energy hsx_energy = ENERGY(CORES | PKG | RAM, FIXED_RAM);
static const struct energy knl_energy = ENERGY(PKG | RAM, FIXED_RAM);
static const struct energy spr_energy = ENERGY(CORES | PKG | RAM | PSYS, FIXED_PSYS);
static const struct energy slm_energy = ENERGY(CORES | PKG, MICRO);

static const struct pmr_rules zen_energy = ENERGY_RULES("power", PMURING_SCOPE_SOCKET,
							energy_sources, PKG);
static const struct pmr_rules zen_core_energy = ENERGY_RULES("power_core", PMURING_SCOPE_CORE,
							     core_energy_sources, CORES);

const char *const pmr_imc_sources[] = {
	[PMR_IMC_READ] = "data_read",	[PMR_IMC_WRITE] = "data_write",
	[PMR_IMC_TOTAL] = "data_total", [PMR_IMC_DCLK] = "dclk",
	[PMR_IMC_GT] = "gt_requests",	[PMR_IMC_IA] = "ia_requests",
	[PMR_IMC_IO] = "io_requests",	[PMR_NR_IMC_SOURCES] = NULL,
};

#define OF_FAMILY(family, model) (((family)-6) << 8 | (model))

static const struct intel_model {
	u16 model; /* of family 6, unless OF_FAMILY() says otherwise */
	enum pmr_uncore_family family;
	const struct energy *energy;
} intel_models[] = {
	{ 0x2d, PMR_UNCORE_SNBEP, &snbep_energy }, /* Sandy Bridge-EP */
	{ 0x3e, PMR_UNCORE_IVBEP, &snbep_energy }, /* Ivy Bridge-EP */
	{ 0x3f, PMR_UNCORE_HSX, &hsx_energy }, /* Haswell-EP */
	{ 0x4f, PMR_UNCORE_BDX, &hsx_energy }, /* Broadwell-EP */
	{ 0x56, PMR_UNCORE_BDX, &hsx_energy }, /* Broadwell-DE */
	{ 0x55, PMR_UNCORE_SKX, &hsx_energy }, /* Skylake-SP to Cooper Lake */
	{ 0x6a, PMR_UNCORE_ICX, &hsx_energy }, /* Ice Lake-SP */
	{ 0x6c, PMR_UNCORE_ICX, &hsx_energy }, /* Ice Lake-D */
	{ 0x8f, PMR_UNCORE_SPR, &spr_energy }, /* Sapphire Rapids */
	{ 0xcf, PMR_UNCORE_SPR, &spr_energy }, /* Emerald Rapids */
	{ 0xad, PMR_UNCORE_GNR, &spr_energy }, /* Granite Rapids */
	{ 0xae, PMR_UNCORE_GNR, &spr_energy }, /* Granite Rapids-D */
	{ 0xaf, PMR_UNCORE_GNR, &snbep_energy }, /* Sierra Forest */
	{ 0xb6, PMR_UNCORE_GNR, &snbep_energy }, /* Grand Ridge */
	{ 0xdd, PMR_UNCORE_GNR, &snbep_energy }, /* Clearwater Forest */

	{ 0x2a, PMR_UNCORE_SNB, &snb_energy }, /* Sandy Bridge */
	{ 0x3a, PMR_UNCORE_SNB, &snb_energy }, /* Ivy Bridge */
	{ 0x3c, PMR_UNCORE_SNB, &hsw_energy }, /* Haswell */
	{ 0x45, PMR_UNCORE_SNB, &hsw_energy },
	{ 0x46, PMR_UNCORE_SNB, &hsw_energy },
	{ 0x3d, PMR_UNCORE_SNB, &hsw_energy }, /* Broadwell */
	{ 0x47, PMR_UNCORE_SNB, &hsw_energy },
	{ 0x4e, PMR_UNCORE_SKL, &skl_energy }, /* Skylake */
	{ 0x5e, PMR_UNCORE_SKL, &skl_energy },
	{ 0x8e, PMR_UNCORE_SKL, &skl_energy }, /* Kaby Lake, Coffee Lake */
	{ 0x9e, PMR_UNCORE_SKL, &skl_energy },
	{ 0xa5, PMR_UNCORE_SKL, &skl_energy }, /* Comet Lake */
	{ 0xa6, PMR_UNCORE_SKL, &skl_energy },
	{ 0x7d, PMR_UNCORE_ICL, &skl_energy }, /* Ice Lake */
	{ 0x7e, PMR_UNCORE_ICL, &skl_energy },
	{ 0x9d, PMR_UNCORE_ICL, &skl_energy },
	{ 0xa7, PMR_UNCORE_RKL, &skl_energy }, /* Rocket Lake */
	{ 0x8c, PMR_UNCORE_TGL_L, &skl_energy }, /* Tiger Lake */
	{ 0x8d, PMR_UNCORE_TGL, &skl_energy },
	{ 0x97, PMR_UNCORE_ADL, &skl_energy }, /* Alder Lake */
	{ 0x9a, PMR_UNCORE_ADL, &skl_energy },
	{ 0xbe, PMR_UNCORE_ADL, &skl_energy },
	{ 0xb7, PMR_UNCORE_ADL, &skl_energy }, /* Raptor Lake */
	{ 0xba, PMR_UNCORE_ADL, &skl_energy },
	{ 0xbf, PMR_UNCORE_ADL, &skl_energy },

	{ 0x66, PMR_UNCORE_NONE, &skl_energy }, /* Cannon Lake */
	{ 0x8a, PMR_UNCORE_NONE, &skl_energy }, /* Lakefield */
	{ 0xd7, PMR_UNCORE_NONE, &skl_energy }, /* Bartlett Lake */
	{ 0xaa, PMR_UNCORE_NONE, &skl_energy }, /* Meteor Lake */
	{ 0xac, PMR_UNCORE_NONE, &skl_energy },
	{ 0xb5, PMR_UNCORE_NONE, &skl_energy }, /* Arrow Lake */
	{ 0xc5, PMR_UNCORE_NONE, &skl_energy },
	{ 0xc6, PMR_UNCORE_NONE, &skl_energy },
	{ 0xbd, PMR_UNCORE_NONE, &skl_energy }, /* Lunar Lake */
	{ 0xcc, PMR_UNCORE_NONE, &skl_energy }, /* Panther Lake */
	{ 0xd5, PMR_UNCORE_NONE, &skl_energy }, /* Wildcat Lake */
	{ OF_FAMILY(18, 0x01), PMR_UNCORE_NONE, &skl_energy }, /* Nova Lake */
	{ OF_FAMILY(18, 0x03), PMR_UNCORE_NONE, &skl_energy },
	{ 0x57, PMR_UNCORE_NONE, &knl_energy }, /* Knights Landing */
	{ 0x85, PMR_UNCORE_NONE, &knl_energy }, /* Knights Mill */
	{ 0x37, PMR_UNCORE_NONE, &slm_energy }, /* Silvermont */
	{ 0x4a, PMR_UNCORE_NONE, &slm_energy },
	{ 0x5a, PMR_UNCORE_NONE, &slm_energy },
	{ 0x4d, PMR_UNCORE_NONE, &snbep_energy }, /* Avoton */
	{ 0x4c, PMR_UNCORE_NONE, &slm_energy }, /* Airmont */
	{ 0x5c, PMR_UNCORE_NONE, &hsw_energy }, /* Goldmont */
	{ 0x5f, PMR_UNCORE_NONE, &hsw_energy },
	{ 0x7a, PMR_UNCORE_NONE, &hsw_energy }, /* Goldmont Plus */
	{ 0x86, PMR_UNCORE_NONE, &skl_energy }, /* Tremont */
	{ 0x96, PMR_UNCORE_NONE, &skl_energy },
	{ 0x9c, PMR_UNCORE_NONE, &skl_energy },
};

static const struct intel_model *intel_model_find(const struct pmr_model *model)
{
	if (model->vendor != PMURING_VENDOR_INTEL || model->family < 6)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(intel_models); i++) {
		if (intel_models[i].model == OF_FAMILY(model->family, model->model))
			return &intel_models[i];
	}
	return NULL;
}

/* AMD announces each unit in CPUID, so the generation decides only the layout of a select. */
static enum pmr_uncore_family zen_family(const struct pmr_model *model)
{
	switch (pmr_amd_rules(model)->core->uarch) {
	case PMR_UARCH_ZEN1:
		return PMR_UNCORE_ZEN1;
	case PMR_UARCH_ZEN2:
		return PMR_UNCORE_ZEN2;
	case PMR_UARCH_ZEN3:
		return PMR_UNCORE_ZEN3;
	case PMR_UARCH_ZEN4:
	case PMR_UARCH_ZEN5:
		/* Zen 5 and Zen 6, of family 0x1a, are programmed like Zen 4. */
		return model->family <= 0x1a ? PMR_UNCORE_ZEN4 : PMR_UNCORE_NONE;
	default:
		return PMR_UNCORE_NONE;
	}
}

enum pmr_uncore_family pmr_uncore_family(const struct pmr_model *model)
{
	const struct intel_model *intel = intel_model_find(model);

	if (model->vendor == PMURING_VENDOR_AMD)
		return zen_family(model);
	return intel ? intel->family : PMR_UNCORE_NONE;
}

enum pmr_energy_unit pmr_energy_unit(const struct pmr_model *model)
{
	const struct intel_model *intel = intel_model_find(model);

	return intel ? intel->energy->unit : PMR_ENERGY_UNIT_PLAIN;
}

static const struct pmr_rules *energy_rules(const struct pmr_model *model, unsigned int index)
{
	const struct intel_model *intel = intel_model_find(model);

	if (intel)
		return index ? NULL : &intel->energy->rules;
	/* Every Zen has the same registers, if CPUID announces them. */
	if (model->vendor != PMURING_VENDOR_AMD || model->family < 0x17 || index > 1)
		return NULL;
	return index ? &zen_core_energy : &zen_energy;
}

const struct pmr_rules *pmr_uncore_rules(const struct pmr_model *model, unsigned int index)
{
	enum pmr_uncore_family family = pmr_uncore_family(model);
	const struct pmr_rules *const *units;
	unsigned int nr = 0;

	if (family >= PMR_UNCORE_ZEN1)
		units = pmr_zen_units[family];
	else if (family >= PMR_UNCORE_SNB)
		units = pmr_client_units[family];
	else
		units = pmr_server_units[family];

	while (nr < PMR_MAX_FAMILY_UNITS && units[nr])
		nr++;
	return index < nr ? units[index] : energy_rules(model, index - nr);
}

const struct pmr_rules *pmr_uncore_rules_named(const struct pmr_model *model, const char *name)
{
	const struct pmr_rules *rules;

	for (unsigned int i = 0; (rules = pmr_uncore_rules(model, i)); i++) {
		if (!strcmp(rules->name, name))
			break;
	}
	return rules;
}
