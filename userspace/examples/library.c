// SPDX-License-Identifier: MIT
/*
 * libpmuring: rows for the whole machine, every 10 ms for 100 ms.
 *
 *	cc library.c $(pkg-config --cflags --libs libpmuring)
 *	./a.out [EVENTS [METRICS]]
 */
#include <inttypes.h>
#include <stdio.h>

#include <libpmuring.h>

static void row_print(const struct pmuring *pmuring, const struct pmuring_row *row)
{
	printf("tick %" PRIu64 " %s dt_ns=%" PRIu64, row->tick, row->scope, row->dt_ns);
	for (unsigned int i = 0; i < row->nr_counts; i++)
		if (row->counts[i] != PMURING_EMPTY)
			printf(" %s=%" PRIu64, pmuring_count_name(pmuring, i), row->counts[i]);
	for (unsigned int i = 0; i < row->nr_metrics; i++)
		printf(" %s=%.4g", pmuring_metric_name(pmuring, i), row->metrics[i]);
	putchar('\n');
}

int main(int argc, char **argv)
{
	const struct pmuring_options options = {
		.events = argc > 1 ? argv[1] : "cycles,instructions",
		.metrics = argc > 2 ? argv[2] : "ipc",
		.interval_ns = 10000000,
		.duration_ns = 100000000,
		.flags = PMURING_PAUSE_WATCHDOG,
	};
	const struct pmuring_row *row;
	struct pmuring *pmuring;
	int ret = pmuring_open(&pmuring, &options);

	if (!ret)
		ret = pmuring_start(pmuring);
	if (!ret)
		while ((ret = pmuring_next(pmuring, &row, -1)) > 0)
			row_print(pmuring, row);
	if (ret)
		fprintf(stderr, "%s\n", pmuring_error(pmuring));
	pmuring_close(pmuring);
	return ret ? 1 : 0;
}
