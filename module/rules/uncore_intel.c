// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Names the free-running counters that both Intel's server and client uncores have. */
#include "uncore_intel.h"

/* The library turns perf's event=0xff,umask=N into a counter's number. */
const struct pmr_field pmr_free_running_fields[] = {
	{ "event", PMR_UNCORE_EVENT },
	{ "umask", PMR_UNCORE_UMASK },
	{},
};

const char *const pmr_imc_sources[] = {
	[PMR_IMC_READ] = "data_read",	[PMR_IMC_WRITE] = "data_write",
	[PMR_IMC_TOTAL] = "data_total", [PMR_IMC_DCLK] = "dclk",
	[PMR_IMC_GT] = "gt_requests",	[PMR_IMC_IA] = "ia_requests",
	[PMR_IMC_IO] = "io_requests",	[PMR_NR_IMC_SOURCES] = NULL,
};
