// SPDX-License-Identifier: GPL-2.0
#include "unit.h"

int pmr_uncore_init(void)
{
	return 0;
}

void pmr_uncore_uninit(void)
{
}
