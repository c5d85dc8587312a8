// SPDX-License-Identifier: MIT
/* These are the public calls that read a run as rows. */
#include <sys/param.h>

#include "base/units.h"
#include "handle.h"
#include "live/wait.h"

static struct pmr_rows *rows_of(const struct pmuring *pmuring)
{
	return pmuring ? pmuring->rows : NULL;
}

/* Returns 1 once some row is ready, and otherwise what pmuring_next() does. */
static int rows_await(struct pmuring *pmuring, int timeout_ms)
{
	int ret = pmr_handle_check_started(pmuring);
	u64 deadline;

	if (ret)
		return ret;
	if (!pmuring->rows)
		return pmr_fail(&pmuring->error, EINVAL, "this run was opened without rows");
	if (pmuring->live)
		pmr_live_check_process(pmuring->live);
	ret = pmr_rows_fill(pmuring->rows);
	deadline = timeout_ms > 0 && ret == -EAGAIN ? pmr_now_ns() + timeout_ms * NSEC_PER_MSEC : 0;
	while (ret == -EAGAIN) {
		int wake = pmr_live_wait(pmuring->live, timeout_ms, &pmuring->error);

		ret = wake < 0 && wake != -EINTR ? wake : pmr_rows_fill(pmuring->rows);
		if (timeout_ms > 0)
			timeout_ms = (int)howmany(deadline - MIN(deadline, pmr_now_ns()),
						  NSEC_PER_MSEC);
		if (ret == -EAGAIN && (wake == -EINTR || !timeout_ms))
			return pmr_fail(&pmuring->error, EAGAIN, "no row is ready yet");
	}
	return ret;
}

int pmuring_next_batch(struct pmuring *pmuring, const struct pmuring_batch **batch, int timeout_ms)
{
	int ret;

	if (rows_of(pmuring)) {
		pmr_rows_put_back(pmuring->rows, pmuring->nr_singles);
		pmuring->nr_singles = 0;
	}
	ret = rows_await(pmuring, timeout_ms);
	if (ret > 0)
		*batch = pmr_rows_take_batch(pmuring->rows);
	return ret;
}

int pmuring_next(struct pmuring *pmuring, const struct pmuring_row **row, int timeout_ms)
{
	if (!pmuring)
		return -EBADF;
	if (!pmuring->nr_singles) {
		int ret = rows_await(pmuring, timeout_ms);

		if (ret <= 0)
			return ret;
		pmuring->nr_singles = pmr_rows_take(pmuring->rows, SIZE_MAX, &pmuring->singles);
	}
	pmuring->nr_singles--;
	*row = pmuring->singles++;
	return 1;
}

const struct pmuring_layout *pmuring_get_layout(const struct pmuring *pmuring)
{
	return rows_of(pmuring) ? pmr_rows_layout(pmuring->rows) : NULL;
}

const char *pmuring_count_name(const struct pmuring *pmuring, unsigned int index)
{
	const struct pmuring_layout *layout = pmuring_get_layout(pmuring);

	return layout && index < layout->nr_counts ? layout->columns[index]->name : NULL;
}

const char *pmuring_metric_name(const struct pmuring *pmuring, unsigned int index)
{
	const struct pmuring_layout *layout = pmuring_get_layout(pmuring);

	return layout && index < layout->nr_metrics ?
		       layout->columns[layout->nr_counts + index]->name :
		       NULL;
}

const struct pmuring_summary *pmuring_get_summary(struct pmuring *pmuring)
{
	return rows_of(pmuring) ? pmr_rows_summary(pmuring->rows) : NULL;
}

void pmuring_list_shortfalls(struct pmuring *pmuring, void (*show)(void *context, const char *text),
			     void *context)
{
	if (rows_of(pmuring))
		pmr_rows_shortfalls(pmuring->rows, show, context);
}

void pmuring_on_call(struct pmuring *pmuring,
		     void (*take)(void *context, const struct pmuring_call *call), void *context)
{
	if (rows_of(pmuring))
		pmr_rows_on_call(pmuring->rows, take, context);
}

const struct pmuring_region_total *pmuring_get_region(struct pmuring *pmuring, unsigned int index)
{
	return rows_of(pmuring) ? pmr_rows_region(pmuring->rows, index) : NULL;
}
