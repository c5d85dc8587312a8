// SPDX-License-Identifier: GPL-2.0
/* The list of the units that this machine has. */
#include <linux/nospec.h>

#include "hw/unit.h"

struct pmr_model pmr_model;

static struct pmr_unit *pmr_units[PMR_MAX_UNITS];
unsigned int pmr_nr_units;

int pmr_unit_register(struct pmr_unit *unit)
{
	if (pmr_nr_units == PMR_MAX_UNITS)
		return -ENOSPC;
	unit->index = pmr_nr_units;
	pmr_units[pmr_nr_units++] = unit;
	return 0;
}

struct pmr_unit *pmr_unit_get(unsigned int index)
{
	if (index >= pmr_nr_units)
		return NULL;
	return pmr_units[array_index_nospec(index, PMR_MAX_UNITS)];
}
