// SPDX-License-Identifier: MIT
/*
 * The groups advance in rounds, each of which covers as many ticks as a queue holds rows. After a
 * round, the rows go out that no group can still come before.
 */
#include "batch.h"

/* The queues of all scopes together have about this many cells, so that they stay in the cache. */
#define QUEUE_CELLS (64UL * 1024)
/* Shorter queues than this make each row dear, so they are only for sizes that no machine has. */
#define MIN_QUEUED_ROWS 16
#define MAX_QUEUE_CELLS (32 * QUEUE_CELLS)
/* This many markers are read in each round, so that a busy reader starves neither them nor rows. */
#define ROUND_MARKERS 4096

int pmr_batcher_init(struct engine *engine, struct batcher *batcher)
{
	size_t nr_scopes = engine->columns.layout.nr_scopes, nr_columns = engine->columns.nr;
	size_t cells = nr_scopes * nr_columns + 1;
	size_t least = min_u64(MAX_QUEUE_CELLS / cells + 1, MIN_QUEUED_ROWS);
	size_t rows = min_u64(max_u64(QUEUE_CELLS / cells, least), MAX_QUEUED_ROWS);
	struct arena *arena = &engine->arena;

	engine->queue_rows = rows;
	if (pmr_table_init(&engine->queue, &engine->columns, nr_scopes * rows, arena) ||
	    pmr_table_init(&batcher->table, &engine->columns, nr_scopes > 1 ? nr_scopes * rows : 0,
			   arena) ||
	    !pmr_arena_array(arena, engine->rate_errors, nr_scopes * rows * nr_columns) ||
	    !pmr_arena_array(arena, batcher->order, nr_scopes * rows))
		return -ENOMEM;
	for (size_t i = 0; i < nr_scopes * rows; i++)
		*pmr_table_field(&engine->queue, FIELD_SCOPE, i) = i / rows;
	for_each_group(group, &batcher->groups) {
		group->next_row = group->sum.first_scope * rows;
		group->sum.end_row = group->next_row;
	}
	return 0;
}

/* The run has started, so the rest of the range is known. A window begins where all streams can. */
static void range_complete(struct engine *engine, const struct groups *groups)
{
	struct tick_range *range = &engine->range;
	const struct pmr_run *run = engine->run;

	if (run->flags & PMURING_CONFIG_ALIGN)
		range->base = (run->t0_realtime_ns + run->interval_ns / 2) / run->interval_ns;
	range->from_ns = max_u64(range->from_ns, run->from_ns);
	range->from_tick = range->from_ns / run->interval_ns;
	if (!(run->flags & PMURING_CONFIG_OVERWRITE))
		return;
	for_each_group(group, groups) {
		for_each_part(part, &group->sum) {
			struct cursor *cursor = &part->member.cursor;
			u64 first = 0;

			if (pmr_cursor_fill(cursor) > 0)
				first = pmr_record_first_tick(pmr_cursor_record(cursor));
			range->from_tick = max_u64(range->from_tick, first);
		}
	}
}

/* Adds the oldest queued row of each of a group's scopes to the batch's order, from @order on. */
static inline u32 *group_take(const struct engine *engine, struct group *group, u32 *order)
{
	size_t row = group->next_row++;

	*order++ = row;
	for (unsigned int i = 1; __builtin_expect(i < group->sum.nr_scopes, 0); i++)
		*order++ = row + i * engine->queue_rows;
	return order;
}

/*
 * Returns the earliest tick that the next row of a group with none queued can have. Nobody waits
 * for a dormant group. With one row in all, everybody waits for every other group.
 */
static u64 group_next_tick(const struct engine *engine, const struct group *group)
{
	if (group->dormant || group->target == NEVER)
		return NEVER;
	return engine->range.every == NEVER ? 0 : group->target + engine->range.base;
}

/* Takes queued rows in order, up to the first that some group has yet to make. */
static u32 *rows_merge(const struct engine *engine, const struct groups *groups, u32 *order)
{
	const uint64_t *ticks = pmr_table_field(&engine->queue, FIELD_TICK, 0);

	for (u64 tick = 0, next; tick != NEVER; tick = next) {
		next = NEVER;
		for_each_group(group, groups) {
			u64 own;

			if (pmr_group_has_rows(group) && ticks[group->next_row] <= tick)
				order = group_take(engine, group, order);
			if (pmr_group_has_rows(group)) {
				own = ticks[group->next_row];
			} else {
				own = group_next_tick(engine, group);
				if (own <= tick)
					return order;
			}
			next = min_u64(next, own);
		}
	}
	return order;
}

static int batch_point(struct batcher *batcher, const struct row_table *table, size_t row,
		       size_t nr)
{
	batcher->shown = table;
	batcher->values = pmr_table_values(table, row);
	batcher->batch = (struct pmuring_batch){
		.nr_rows = nr,
		.tick = pmr_table_field(table, FIELD_TICK, row),
		.time_ns = pmr_table_field(table, FIELD_TIME, row),
		.scope = pmr_table_field(table, FIELD_SCOPE, row),
		.dt_ns = pmr_table_field(table, FIELD_DT, row),
		.read_ns = pmr_table_field(table, FIELD_READ, row),
		.missed = pmr_table_field(table, FIELD_MISSED, row),
		.lost = pmr_table_field(table, FIELD_LOST, row),
		.status = pmr_table_field(table, FIELD_STATUS, row),
		.values = &batcher->values,
	};
	return nr > 0;
}

void pmr_batcher_skip(struct batcher *batcher, size_t nr)
{
	size_t first = batcher->values.counts - batcher->shown->counts;

	batch_point(batcher, batcher->shown, first + nr, batcher->batch.nr_rows - nr);
}

/* Makes a batch of the rows in the order, up to @end. Returns whether there are any. */
static int batch_gather(const struct engine *engine, struct batcher *batcher, const u32 *end)
{
	/* Until some row has a status, the fields from the missed ticks on are zero in both tables. */
	size_t nr_fields = engine->summary.status ? NR_FIELDS : FIELD_MISSED;

	pmr_table_gather(&batcher->table, &engine->queue, nr_fields, batcher->order,
			 end - batcher->order);
	return batch_point(batcher, &batcher->table, 0, end - batcher->order);
}

/* Makes a batch of the rows whose turn has come. Those of a single scope are in order already. */
static int batch_in_order(const struct engine *engine, struct batcher *batcher)
{
	struct group *group = batcher->groups.list;
	size_t first = group->next_row;

	if (engine->columns.layout.nr_scopes == 1) {
		group->next_row = group->sum.end_row;
		return batch_point(batcher, &engine->queue, first, group->next_row - first);
	}
	return batch_gather(engine, batcher, rows_merge(engine, &batcher->groups, batcher->order));
}

static bool group_crowded(const struct group *group)
{
	for_each_part(part, &group->sum)
		if (pmr_cursor_crowded(&part->member.cursor))
			return true;
	return false;
}

/* The next row in order has to wait. Rather than let their rings overflow, groups go out of turn. */
static int batch_out_of_turn(struct engine *engine, struct batcher *batcher)
{
	u32 *order = batcher->order;
	int ret;

	for_each_group(group, &batcher->groups) {
		if (engine->columns.layout.nr_scopes == 1 || !group_crowded(group))
			continue;
		ret = pmr_group_advance(engine, group, NEVER);
		if (ret && ret != -EAGAIN) {
			if (!batch_gather(engine, batcher, order))
				return ret;
			batcher->failure = ret;
			return 1;
		}
		while (pmr_group_has_rows(group))
			order = group_take(engine, group, order);
	}
	if (batch_gather(engine, batcher, order))
		return 1;
	for_each_group(group, &batcher->groups)
		for_each_part(part, &group->sum)
			pmr_member_release(&part->member);
	return pmr_markers_drain(&batcher->markers, batcher->markers.capacity) ?: -EAGAIN;
}

/* Returns the earliest tick that a group which is not dormant has yet to reach. */
static u64 groups_target(const struct groups *groups)
{
	u64 target = NEVER;

	for_each_group(group, groups)
		if (!group->dormant)
			target = min_u64(target, group->target);
	return target;
}

/* Lets each group go one queue's worth of rows beyond @target. Returns 0 or the first failure. */
static int round_run(struct engine *engine, struct batcher *batcher, u64 target)
{
	u64 every = engine->range.every == NEVER ? 1 : engine->range.every;
	u64 limit = target +
		    min_u64(NEVER - target, min_u64(every, 1ULL << 32) * engine->queue_rows - 1);
	bool first = true, again = true;
	int ret;

	/* A dormant group may come back while the others are read, and so is asked after them too. */
	for (; again; first = false) {
		again = false;
		for_each_group(group, &batcher->groups) {
			if (!first && !group->dormant)
				continue;
			ret = pmr_group_advance(engine, group, limit);
			if (ret && ret != -EAGAIN)
				return ret;
			again |= first ? group->dormant : !group->dormant;
		}
	}
	ret = pmr_markers_drain(&batcher->markers, ROUND_MARKERS);
	return ret == -EAGAIN ? 0 : ret;
}

int pmr_batcher_next(struct engine *engine, struct batcher *batcher)
{
	int ret = batcher->failure;
	u64 target, end_ns = 0;

	batcher->failure = 0;
	if (ret)
		return ret;
	if (!batcher->begun)
		range_complete(engine, &batcher->groups);
	batcher->begun = true;
	do {
		target = groups_target(&batcher->groups);
		ret = round_run(engine, batcher, target);
		/* The rows before a failure go out first, and the next call returns it. */
		if (batch_in_order(engine, batcher)) {
			batcher->failure = ret;
			return 1;
		}
		if (ret)
			return ret;
	} while (groups_target(&batcher->groups) != target);

	for_each_group(group, &batcher->groups) {
		if (group->target != NEVER)
			return batch_out_of_turn(engine, batcher);
		end_ns = max_u64(end_ns, group->sum.closed_ns);
	}
	return pmr_markers_finish(&batcher->markers, end_ns);
}
