// SPDX-License-Identifier: MIT
/* Names from libpfm4, which needs no set-up. */
#include <perfmon/pfmlib.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

#include "core.h"
#include "names.h"

#define ENCODE_INACTIVE "LIBPFM_ENCODE_INACTIVE"
#define MAX_CODES 4

/*
 * The first row that fits. Some of these PMUs exist only in releases after 4.13. The first
 * Atom is left out: a quarter of libpfm4's codes for it disagree with Intel's.
 */
static const struct pmu_row {
	enum pmr_uarch uarch;
	const char *pmu;
	u32 flags; /* that the model must have */
} pmu_rows[] = {
	{ PMR_UARCH_NEHALEM, "nhm_ex", PMR_MODEL_EX },
	{ PMR_UARCH_NEHALEM, "nhm" },
	{ PMR_UARCH_WESTMERE, "wsm_dp", PMR_MODEL_SERVER },
	{ PMR_UARCH_WESTMERE, "wsm" },
	{ PMR_UARCH_SANDY_BRIDGE, "snb_ep", PMR_MODEL_SERVER },
	{ PMR_UARCH_SANDY_BRIDGE, "snb" },
	{ PMR_UARCH_IVY_BRIDGE, "ivb_ep", PMR_MODEL_SERVER },
	{ PMR_UARCH_IVY_BRIDGE, "ivb" },
	{ PMR_UARCH_HASWELL, "hsw_ep", PMR_MODEL_SERVER },
	{ PMR_UARCH_HASWELL, "hsw" },
	{ PMR_UARCH_BROADWELL, "bdw_ep", PMR_MODEL_SERVER },
	{ PMR_UARCH_BROADWELL, "bdw" },
	{ PMR_UARCH_SKYLAKE, "skl" },
	{ PMR_UARCH_SKYLAKE_512, "clx", PMR_MODEL_PMEM },
	{ PMR_UARCH_SKYLAKE_512, "skx", PMR_MODEL_SERVER },
	{ PMR_UARCH_SKYLAKE_512, "skl" },
	{ PMR_UARCH_ICE_LAKE, "icx", PMR_MODEL_SERVER },
	{ PMR_UARCH_ICE_LAKE, "icl" },
	{ PMR_UARCH_GOLDEN_COVE, "adl_glc" },
	{ PMR_UARCH_GOLDEN_COVE_512, "spr" },
	{ PMR_UARCH_REDWOOD_COVE_512, "gnr" },
	{ PMR_UARCH_SILVERMONT, "slm" },
	{ PMR_UARCH_KNIGHTS_LANDING, "knl" },
	{ PMR_UARCH_KNIGHTS_MILL, "knm" },
	{ PMR_UARCH_GOLDMONT, "glm" },
	{ PMR_UARCH_TREMONT, "tmt" },
	{ PMR_UARCH_GRACEMONT, "adl_grt" },
	{ PMR_UARCH_ZEN1, "amd64_fam17h_zen1" },
	{ PMR_UARCH_ZEN2, "amd64_fam17h_zen2" },
	{ PMR_UARCH_ZEN3, "amd64_fam19h_zen3" },
	{ PMR_UARCH_ZEN4, "amd64_fam19h_zen4" },
	{ PMR_UARCH_ZEN5, "amd64_fam1ah_zen5" },
	{ PMR_UARCH_ZEN6, "amd64_fam1ah_zen5" },
};

static const char *core_pmu(const struct pmr_model *model, const struct pmr_rules *rules)
{
	for (unsigned int i = 0; rules && i < ARRAY_SIZE(pmu_rows); i++)
		if (pmu_rows[i].uarch == rules->core->uarch &&
		    pmr_model_has(model, pmu_rows[i].flags))
			return pmu_rows[i].pmu;
	return NULL;
}

/* libpfm4 can only be searched by number, which takes longer than the rest of a look-up. */
static struct {
	const char *name;
	int first_event;
} pmus[PFM_PMU_MAX];

/* Only this variable makes libpfm4 encode for a CPU other than the one that it detects. */
static void library_init(void)
{
	bool was_set = getenv(ENCODE_INACTIVE);

	setenv(ENCODE_INACTIVE, "1", 0);
	pfm_initialize();
	if (!was_set)
		unsetenv(ENCODE_INACTIVE);

	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };

		if (pfm_get_pmu_info(id, &info) != PFM_SUCCESS)
			continue;
		pmus[id].name = info.name;
		pmus[id].first_event = info.first_event;
	}
}

/* The index of a PMU's first event, or -1 if this libpfm4 has no such PMU. */
static int first_event(const char *pmu)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, library_init);
	for (unsigned int i = 0; i < ARRAY_SIZE(pmus); i++)
		if (pmus[i].name && !strcmp(pmus[i].name, pmu))
			return pmus[i].first_event;
	return -1;
}

/* Returns how many words there are, or libpfm4's negative error. */
static int codes_get(const char *pmu, const char *name, u64 codes[MAX_CODES])
{
	uint64_t words[MAX_CODES] = {};
	pfm_pmu_encode_arg_t arg = { .codes = words, .count = MAX_CODES, .size = sizeof(arg) };
	char spelling[PMR_NAME_SIZE + PMURING_UNIT_NAME_SIZE];
	int ret;

	/* libpfm4 would stop at a comma, and encode only what came before it. */
	if (strchr(name, ',') ||
	    snprintf(spelling, sizeof(spelling), "%s::%s", pmu, name) >= (int)sizeof(spelling))
		return PFM_ERR_INVAL;
	ret = pfm_get_os_event_encoding(spelling, PFM_PLM0 | PFM_PLM3, PFM_OS_NONE, &arg);
	for (unsigned int i = 0; i < MAX_CODES; i++)
		codes[i] = words[i];
	return ret == PFM_SUCCESS ? arg.count : ret;
}

static int umasks_walk(const struct pmr_walk *walk, struct pmr_name name,
		       const pfm_event_info_t *event)
{
	char dotted[PMR_NAME_SIZE];
	bool has_umasks = false;
	u64 codes[MAX_CODES];
	int ret = 0;

	for (int i = 0; !ret && i < event->nattrs; i++) {
		pfm_event_attr_info_t attr = { .size = sizeof(attr) };

		if (pfm_get_event_attr_info(event->idx, i, PFM_OS_NONE, &attr) != PFM_SUCCESS ||
		    attr.type != PFM_ATTR_UMASK)
			continue;
		has_umasks = true;
		snprintf(dotted, sizeof(dotted), "%s.%s", event->name, attr.name);
		name.name = dotted;
		name.description = attr.desc;
		ret = pmr_walk_offer(walk, &name);
	}

	/* With no umask, an event that has some means its default one, if any is. */
	name.name = event->name;
	name.description = event->desc;
	if (!ret &&
	    (!has_umasks || (walk->wanted && codes_get(name.pfm_pmu, name.name, codes) > 0)))
		ret = pmr_walk_offer(walk, &name);
	return ret;
}

static int pmu_walk(const struct pmr_walk *walk, const struct pmr_catalog *catalog, const char *pmu,
		    u32 unit)
{
	struct pmr_name name = {
		.source = "libpfm4",
		.origin = PMR_ORIGIN_LIBPFM,
		.catalog = catalog,
		.unit = unit,
		.pfm_pmu = pmu,
	};
	const char *prefix = catalog->prefix;
	int ret = 0;

	for (int index = first_event(pmu); !ret && index >= 0; index = pfm_get_event_next(index)) {
		pfm_event_info_t event = { .size = sizeof(event) };
		size_t length;

		if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS ||
		    (prefix && strncasecmp(event.name, prefix, strlen(prefix)) != 0))
			continue;
		length = strlen(event.name);
		if (walk->wanted && strncasecmp(walk->wanted, event.name, length) != 0)
			continue;
		if (walk->wanted && walk->wanted[length] == ':') {
			/* libpfm4's own spelling, with any number of umasks. */
			name.name = walk->wanted;
			name.description = event.desc;
			return pmr_walk_offer(walk, &name);
		}
		ret = umasks_walk(walk, name, &event);
	}
	return ret;
}

int pmr_pfm_walk(const struct pmr_walk *walk, const struct pmr_catalog *catalog)
{
	const struct pmr_resolver *resolver = walk->resolver;
	const char *pmu;
	int ret = 0;

	for (u32 unit = 0; !ret && unit < resolver->machine->nr_units; unit++) {
		pmu = core_pmu(&catalog->model, pmr_catalog_rules(resolver, catalog, unit));
		if (pmu)
			ret = pmu_walk(walk, catalog, pmu, unit);
	}
	for (unsigned int i = 0; !ret && (pmu = pmr_uncore_pfm_pmu(&catalog->model, i)); i++)
		ret = pmu_walk(walk, catalog, pmu, PMURING_NONE);
	return ret;
}

bool pmr_pfm_has_pmu(const struct pmr_resolver *resolver, const char *pmu)
{
	const struct pmr_catalog *catalog = &resolver->catalogs[0];
	const char *own;

	for (u32 unit = 0; unit < resolver->machine->nr_units; unit++) {
		own = core_pmu(&catalog->model, pmr_catalog_rules(resolver, catalog, unit));
		/* On a hybrid it would mean one type of core, which cpu_core/NAME/ says better. */
		if (own && !resolver->machine->units[unit].core_type && !strcasecmp(own, pmu))
			return true;
	}
	return false;
}

int pmr_pfm_encode(const struct pmr_machine *machine, const struct pmr_name *name,
		   struct pmuring_event *event, struct pmr_error *error)
{
	u64 codes[MAX_CODES];
	int count = codes_get(name->pfm_pmu, name->name, codes);

	if (count <= 0)
		return pmr_fail(error, EINVAL,
				"libpfm4 refuses it (%s): 'pmuring list' shows the names",
				pfm_strerror(count));
	if (name->unit == PMURING_NONE)
		return pmr_uncore_from_pfm(machine, name->pfm_pmu, codes, count, event, error);
	event->config = codes[0] & ~(PMR_SEL_INT | PMR_SEL_PIN | PMR_SEL_ENABLE);
	event->config1 = count > 1 ? codes[1] : 0;
	return pmr_pfm_correct(name, event, error);
}
