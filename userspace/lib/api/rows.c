// SPDX-License-Identifier: MIT
/* These are the public calls that read a run as rows. */
#include <sys/param.h>

#include "base/units.h"
#include "handle.h"
#include "live/wait.h"

// NOLINTBEGIN(misc-redundant-expression)
#define SAME_BIT(word) (PMURING_ROW_##word == PMR_STATUS_##word)
_Static_assert(SAME_BIT(LATE) && SAME_BIT(LOST) && SAME_BIT(PARTIAL) && SAME_BIT(SKEWED),
	       "a row's status is passed on as it is");
// NOLINTEND(misc-redundant-expression)

/* Waits and looks again, until there is a row, the end or the timeout. */
static int row_await(struct pmuring *pmuring, const struct pmr_row **row, int timeout_ms)
{
	u64 deadline = pmr_now_ns() + timeout_ms * NSEC_PER_MSEC;

	for (;;) {
		int wake = pmr_live_wait(pmuring->live, timeout_ms, &pmuring->error);
		int ret = wake < 0 && wake != -EINTR ?
				  wake :
				  pmr_rows_next(pmuring->rows, row, &pmuring->error);
		u64 now;

		if (ret != -EAGAIN)
			return ret;
		now = pmr_now_ns();
		if (wake == -EINTR || (timeout_ms >= 0 && now >= deadline))
			return pmr_fail(&pmuring->error, EAGAIN, "no row is ready yet");
		if (timeout_ms > 0)
			timeout_ms = (int)howmany(deadline - now, NSEC_PER_MSEC);
	}
}

int pmuring_next(struct pmuring *pmuring, const struct pmuring_row **out, int timeout_ms)
{
	const struct pmr_row *row;
	int ret = started_check(pmuring);

	if (ret)
		return ret;
	if (!pmuring->rows)
		return pmr_fail(&pmuring->error, EINVAL, "this run was opened without rows");
	if (pmuring->live)
		pmr_live_check_process(pmuring->live);
	ret = pmr_rows_next(pmuring->rows, &row, &pmuring->error);
	if (ret == -EAGAIN)
		ret = row_await(pmuring, &row, timeout_ms);
	if (ret <= 0)
		return ret;
	pmuring->row.tick = row->tick;
	pmuring->row.time_ns = row->time_ns;
	pmuring->row.dt_ns = row->dt_ns;
	pmuring->row.read_ns = row->read_ns;
	pmuring->row.missed = row->missed;
	pmuring->row.lost = row->lost;
	pmuring->row.scope = row->scope->name;
	pmuring->row.socket = row->scope->socket;
	pmuring->row.status = row->status;
	pmuring->row.counts = (const uint64_t *)row->values.counts;
	pmuring->row.rates = row->values.rates;
	pmuring->row.metrics = row->values.metrics;
	*out = &pmuring->row;
	return 1;
}

const char *pmuring_count_name(const struct pmuring *pmuring, unsigned int index)
{
	if (!is_open(pmuring) || !pmuring->rows || index >= pmuring->layout->nr_counts)
		return NULL;
	return pmuring->layout->counts[index].name;
}

const char *pmuring_metric_name(const struct pmuring *pmuring, unsigned int index)
{
	if (!is_open(pmuring) || !pmuring->rows || index >= pmuring->layout->nr_metrics)
		return NULL;
	return pmuring->layout->metrics[index];
}
