/* SPDX-License-Identifier: MIT */
/* This is what the public calls keep behind a struct pmuring. */
#ifndef PMURING_API_HANDLE_H
#define PMURING_API_HANDLE_H

#include "libpmuring.h"
#include "live/live.h"
#include "rows/rows.h"

struct pmuring {
	struct pmr_live sampler;
	bool has_sampler;
	struct pmr_rows *rows; /* NULL if the open failed */
	const struct pmr_layout *layout;
	struct pmuring_row row;
	struct pmr_error error;
};

/* After a failed open the text stays, so that a caller may check only once. */
static inline bool is_open(const struct pmuring *pmuring)
{
	return pmuring && pmuring->rows;
}

static inline int started_check(struct pmuring *pmuring)
{
	if (!is_open(pmuring))
		return -EBADF;
	if (!pmuring->sampler.started)
		return pmr_fail(&pmuring->error, EINVAL, "call pmuring_start() first");
	return 0;
}

#endif /* PMURING_API_HANDLE_H */
