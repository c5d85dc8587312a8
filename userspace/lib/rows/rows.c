// SPDX-License-Identifier: MIT
/* These functions put the engine together, and hand out its rows. */
#include <stdlib.h>

#include "base/units.h"
#include "batch.h"
#include "rows.h"
#include "run/check.h"
#include "summary.h"

#define NR_SINGLES 64

struct pmr_rows {
	struct engine engine;
	struct batcher batcher;
	struct totals totals;
	size_t nr_read; /* how many of the batch's rows the caller has had */
	/* For a caller who reads single rows, the batch's next few are turned into those here. */
	struct pmuring_row singles[NR_SINGLES];
	struct row_table single_values; /* row by row, unlike any other table */
};

static int range_init(struct engine *engine, const struct pmr_rows_config *config)
{
	u64 interval = engine->run->interval_ns, below = config->every_ns / interval * interval;
	struct tick_range *range = &engine->range;
	char text[3][PMURING_TIME_SIZE];

	if (below != config->every_ns)
		return pmr_fail(engine->error, EINVAL,
				"rows of %s cannot be made from samples %s apart: try %s",
				pmuring_time_text(config->every_ns, text[0]),
				pmuring_time_text(interval, text[1]),
				pmuring_time_text(below ?: interval, text[2]));
	if (config->to_ns && config->to_ns <= config->from_ns)
		return pmr_fail(engine->error, EINVAL,
				"the range ends at %s, which is not after %s",
				pmuring_time_text(config->to_ns, text[0]),
				pmuring_time_text(config->from_ns, text[1]));
	range->every = config->total ? NEVER : min_u64(below, PMR_MAX_TIME_NS) / interval ?: 1;
	range->from_ns = config->from_ns;
	range->to_ns = config->to_ns ?: NEVER;
	range->to_tick = config->to_ns ? config->to_ns / interval : NEVER;
	return 0;
}

static int rows_init(struct pmr_rows *rows, const struct pmr_rows_config *config)
{
	struct engine *engine = &rows->engine;
	struct columns *columns = &engine->columns;
	struct batcher *batcher = &rows->batcher;
	int ret = range_init(engine, config);

	columns->needs_rates = config->rates;
	ret = ret ?: pmr_columns_init(columns, engine->run, &engine->arena);
	ret = ret ?: pmr_coverage_init(&engine->coverage, engine->run, engine->error);
	ret = ret ?: pmr_groups_init(engine, &batcher->groups, config->per);
	ret = ret ?: pmr_columns_name_sums(columns, engine->run, &engine->arena);
	ret = ret ?: pmr_markers_init(engine, &batcher->markers, config->regions);
	ret = ret ?: pmr_batcher_init(engine, batcher);
	ret = ret ?: pmr_totals_init(engine, &rows->totals);
	ret = ret ?: pmr_table_init(&rows->single_values, columns, NR_SINGLES, &engine->arena);
	for (size_t i = 0; !ret && i < NR_SINGLES; i++)
		rows->singles[i] = (struct pmuring_row){
			.nr_counts = columns->layout.nr_counts,
			.nr_metrics = columns->layout.nr_metrics,
			.counts = rows->single_values.counts + i * columns->layout.nr_counts,
			.rates = rows->single_values.rates + i * columns->layout.nr_counts,
			.metrics = rows->single_values.metrics + i * columns->layout.nr_metrics,
		};
	return ret;
}

int pmr_rows_open(struct pmr_rows **result, struct pmr_source *source,
		  const struct pmr_rows_config *config, struct pmr_error *error)
{
	struct pmr_rows *rows = calloc(1, sizeof(*rows));
	int ret;

	*result = NULL;
	if (!rows)
		return pmr_no_memory(error);
	rows->engine.source = source;
	rows->engine.run = source->run;
	rows->engine.error = error;
	rows->engine.arena.error = error;
	ret = rows_init(rows, config);
	if (ret)
		pmr_rows_close(rows);
	else
		*result = rows;
	return ret;
}

void pmr_rows_close(struct pmr_rows *rows)
{
	if (!rows)
		return;
	pmr_markers_free(&rows->batcher.markers);
	pmr_columns_free(&rows->engine.columns);
	pmr_coverage_free(&rows->engine.coverage);
	pmr_arena_free(&rows->engine.arena);
	free(rows);
}

int pmr_rows_fill(struct pmr_rows *rows)
{
	if (rows->nr_read < rows->batcher.batch.nr_rows)
		return 1;
	rows->nr_read = 0;
	rows->batcher.batch.nr_rows = 0;
	return pmr_batcher_next(&rows->engine, &rows->batcher);
}

void pmr_rows_put_back(struct pmr_rows *rows, size_t nr)
{
	rows->nr_read -= nr;
}

const struct pmuring_batch *pmr_rows_take_batch(struct pmr_rows *rows)
{
	pmr_batcher_skip(&rows->batcher, rows->nr_read);
	rows->nr_read = rows->batcher.batch.nr_rows;
	return &rows->batcher.batch;
}

/* Copies @nr rows of @nr_columns columns that lie @stride apart, so that they lie row by row. */
static void transpose(void *to, const void *from, size_t stride, size_t nr_columns, size_t nr)
{
	for (size_t column = 0; column < nr_columns; column++)
#pragma GCC unroll 8
		for (size_t i = 0; i < nr; i++)
			memcpy((u64 *)to + i * nr_columns + column,
			       (const u64 *)from + column * stride + i, sizeof(u64));
}

size_t pmr_rows_take(struct pmr_rows *rows, size_t most, const struct pmuring_row **result)
{
	const struct pmuring_layout *layout = &rows->engine.columns.layout;
	const struct pmuring_values *from = &rows->batcher.values;
	const struct pmuring_batch batch = rows->batcher.batch;
	size_t first = rows->nr_read,
	       nr = min_u64(batch.nr_rows - first, min_u64(most, NR_SINGLES));
	const struct row_table *to = &rows->single_values;
	struct pmuring_row *row = rows->singles;

	for (size_t i = first; i < first + nr; i++, row++) {
		row->tick = batch.tick[i];
		row->time_ns = batch.time_ns[i];
		row->dt_ns = batch.dt_ns[i];
		row->read_ns = batch.read_ns[i];
		row->missed = batch.missed[i];
		row->lost = batch.lost[i];
		row->status = batch.status[i];
		row->scope_index = batch.scope[i];
		row->scope = layout->scopes[batch.scope[i]]->name;
		row->socket = layout->scopes[batch.scope[i]]->socket;
	}
	transpose(to->counts, from->counts + first, from->stride, layout->nr_counts, nr);
	transpose(to->metrics, from->metrics + first, from->stride, layout->nr_metrics, nr);
	if (rows->engine.columns.needs_rates)
		transpose(to->rates, from->rates + first, from->stride, layout->nr_counts, nr);
	rows->nr_read += nr;
	*result = rows->singles;
	return nr;
}

const struct pmuring_layout *pmr_rows_layout(const struct pmr_rows *rows)
{
	return &rows->engine.columns.layout;
}

const struct pmuring_summary *pmr_rows_summary(struct pmr_rows *rows)
{
	pmr_summary_update(&rows->engine, &rows->totals, &rows->batcher.groups);
	return &rows->engine.summary;
}

void pmr_rows_shortfalls(struct pmr_rows *rows, void (*show)(void *context, const char *text),
			 void *context)
{
	pmr_rows_summary(rows);
	pmr_coverage_notices(&rows->engine.coverage,
			     &(struct pmr_error){ .notice = show, .context = context });
}

void pmr_rows_on_call(struct pmr_rows *rows,
		      void (*take)(void *context, const struct pmuring_call *call), void *context)
{
	rows->batcher.markers.regions.take_call = take;
	rows->batcher.markers.regions.context = context;
}

const struct pmuring_region_total *pmr_rows_region(struct pmr_rows *rows, unsigned int index)
{
	return pmr_regions_get(&rows->batcher.markers.regions, index);
}
