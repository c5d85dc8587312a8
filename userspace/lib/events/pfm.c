// SPDX-License-Identifier: MIT
/* This file asks libpfm4 for its names and their encodings. */
#include <perfmon/pfmlib.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "core.h"
#include "pfm.h"
#include "pfm_errata.h"
#include "pfm_pmus.h"
#include "syntax.h"
#include "uncore_units.h"

#define ENCODE_INACTIVE "LIBPFM_ENCODE_INACTIVE"
#define MAX_CODES 4

/* libpfm4 finds a PMU only by number, and a search takes longer than the rest of a look-up. */
static struct {
	const char *name;
	int first_event;
} pmus[PFM_PMU_MAX];

/* libpfm4 encodes for a CPU other than the one that it detects only if this variable is set. */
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

/* Returns the index of a PMU's first event, or -1 if this libpfm4 has no such PMU. */
static int first_event(const char *pmu)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, library_init);
	for (unsigned int i = 0; i < ARRAY_SIZE(pmus); i++)
		if (pmus[i].name && !strcmp(pmus[i].name, pmu))
			return pmus[i].first_event;
	return -1;
}

/* Returns how many words there are, or libpfm4's negative error. The other words are 0. */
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
		codes[i] = (int)i < arg.count ? words[i] : 0;
	return ret == PFM_SUCCESS ? arg.count : ret;
}

static void umasks_walk(struct pmr_walk *walk, struct pmr_name name, const pfm_event_info_t *event)
{
	char dotted[PMR_NAME_SIZE];
	bool has_umasks = false;
	u64 codes[MAX_CODES];

	for (int i = 0; !walk->result && i < event->nattrs; i++) {
		pfm_event_attr_info_t attr = { .size = sizeof(attr) };

		if (pfm_get_event_attr_info(event->idx, i, PFM_OS_NONE, &attr) != PFM_SUCCESS ||
		    attr.type != PFM_ATTR_UMASK)
			continue;
		has_umasks = true;
		snprintf(dotted, sizeof(dotted), "%s.%s", event->name, attr.name);
		name.name = dotted;
		name.description = attr.desc;
		pmr_walk_offer(walk, &name);
	}

	/* An event that has umasks may be named alone only if one of them is the default. */
	name.name = event->name;
	name.description = event->desc;
	if (!has_umasks || (walk->wanted && pmr_walk_wants(walk, name.name) &&
			    codes_get(name.pfm_pmu->name, name.name, codes) > 0))
		pmr_walk_offer(walk, &name);
}

static void pmu_walk(struct pmr_walk *walk, const struct pmr_name_set *set,
		     const struct pmr_pfm_pmu *pmu, u32 unit)
{
	struct pmr_name name = { .set = set, .unit = unit, .pfm_pmu = pmu };
	int index = pmu->name && !walk->result ? first_event(pmu->name) : -1;

	for (; !walk->result && index >= 0; index = pfm_get_event_next(index)) {
		pfm_event_info_t event = { .size = sizeof(event) };

		if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS ||
		    !pmr_has_prefix(event.name, set->prefix) ||
		    (walk->wanted && !pmr_has_prefix(walk->wanted, event.name)))
			continue;
		if (walk->wanted && walk->wanted[strlen(event.name)] == ':') {
			/* This is libpfm4's own spelling, which may have any number of umasks. */
			name.name = walk->wanted;
			name.description = event.desc;
			pmr_walk_offer(walk, &name);
			return;
		}
		umasks_walk(walk, name, &event);
	}
}

static const struct pmr_pfm_pmu *core_pmu(const struct pmr_resolver *resolver,
					  const struct pmr_name_set *set, u32 unit)
{
	return pmr_pfm_pmus(&set->model, pmr_name_set_rules(resolver, set, unit));
}

void pmr_pfm_walk(struct pmr_walk *walk, const struct pmr_name_set *set)
{
	const struct pmr_pfm_pmu *pmu = pmr_pfm_pmus(&set->model, pmr_core_rules(&set->model, 0));

	for (u32 unit = 0; unit < walk->resolver->machine->nr_units; unit++)
		pmu_walk(walk, set, core_pmu(walk->resolver, set, unit), unit);
	while ((++pmu)->name)
		pmu_walk(walk, set, pmu, PMURING_NONE);
}

bool pmr_pfm_has_pmu(const struct pmr_resolver *resolver, const char *pmu)
{
	for (u32 unit = 0; unit < resolver->machine->nr_units; unit++) {
		const char *own = core_pmu(resolver, &resolver->sets[0], unit)->name;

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
	int count = codes_get(name->pfm_pmu->name, name->name, codes);

	if (count <= 0)
		return pmr_fail(error, EINVAL,
				"libpfm4 refuses it (%s): 'pmuring list' shows the names",
				pfm_strerror(count));
	event->config = codes[0] & ~(PMR_SEL_INT | PMR_SEL_ENABLE);
	event->config1 = codes[1];
	if (name->unit != PMURING_NONE) {
		event->config &= ~PMR_SEL_PIN;
		return pmr_pfm_correct(name, event, error);
	}
	/* Some of the uncore's tables carry a core event's enable, interrupt and privilege bits. */
	if (machine->model.vendor == PMURING_VENDOR_AMD)
		event->config &= ~PMR_SEL_RINGS;
	event->config1 |= codes[2] << 32;
	return pmr_uncore_unit(machine, name->pfm_pmu->unit, event, error) ?:
		       pmr_pfm_correct(name, event, error);
}
