// SPDX-License-Identifier: MIT
/* These are the steps that the public calls share. */
#include "handle.h"

int pmr_handle_check_started(struct pmuring *pmuring)
{
	if (!is_open(pmuring))
		return -EBADF;
	if (pmuring->live && pmuring->live->state == PMR_LIVE_NEW)
		return pmr_fail(&pmuring->error, EINVAL, "call pmuring_start() first");
	return 0;
}

int pmr_handle_attach(struct pmuring *pmuring, struct pmr_source *source,
		      const struct pmuring_options *options)
{
	const struct pmr_rows_config config = {
		.per = options->per,
		.every_ns = options->every_ns,
		.from_ns = options->from_ns,
		.to_ns = options->to_ns,
		.regions = options->flags & PMURING_REGIONS,
		.rates = options->flags & PMURING_RATES,
		.total = options->flags & PMURING_TOTAL,
	};

	if (!(options->flags & PMURING_NO_ROWS) && !options->keep_last_ns) {
		int ret = pmr_rows_open(&pmuring->rows, source, &config, &pmuring->error);

		if (ret)
			return ret;
	}
	pmuring->source = source;
	return 0;
}
