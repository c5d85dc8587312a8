// SPDX-License-Identifier: MIT
/* The totals of a run, and how well it kept its grid. */
#include <math.h>

#include "engine.h"
#include "base/units.h"

int pmr_summary_init(struct pmr_rows *rows)
{
	rows->totals = pmr_rows_alloc(rows, rows->nr_columns, sizeof(*rows->totals));
	rows->total_metrics = pmr_metrics_new(rows, 1);
	rows->incomplete_metrics = pmr_rows_alloc(rows, rows->layout.nr_metrics, sizeof(bool));
	rows->cpu_tallies = pmr_rows_alloc(rows, rows->run->machine.nr_cpus,
					   sizeof(*rows->cpu_tallies));
	if (!rows->totals || !rows->total_metrics || !rows->incomplete_metrics ||
	    !rows->cpu_tallies)
		return pmr_no_memory(rows->error);
	rows->summary.totals = rows->totals;
	rows->summary.metrics = rows->total_metrics;
	rows->summary.incomplete_metrics = rows->incomplete_metrics;
	rows->summary.coverage = &rows->coverage;
	return pmr_gauges_build(rows, &rows->total_gauges, rows->members, rows->nr_members,
				ALL_SCOPES);
}

/* Adds a member to the totals, and lets its taps speak for the whole run. */
static void member_total(struct pmr_rows *rows, struct member *member)
{
	const struct group *group = member->group;
	u32 first_read_ns = member->origin_read_ns, last_read_ns = member->closed_read_ns;
	u64 time_ns = group->closed_ns - group->origin_ns;
	double scale = NAN;

	member->absent = !member->counted;
	if (member->absent)
		return;
	rows->summary.time_ns = max_u64(rows->summary.time_ns, time_ns);
	if (pmr_has_own_length(rows, first_read_ns, last_read_ns))
		time_ns = member->closed_ns - min_u64(member->closed_ns, member->origin_ns);
	if (!pmr_too_short(time_ns, pmr_doubt_ns(member, first_read_ns, last_read_ns)))
		scale = NSEC_PER_SEC / (double)time_ns;
	for (struct tap *tap = member->taps; tap < member->taps + member->nr_taps; tap++) {
		const struct column *column = &rows->columns[tap->column];
		struct pmr_total *total = &rows->totals[column->cell];

		tap->count = tap->closed - tap->unshown;
		total->members += tap->weight;
		if (column->shown)
			total->count += tap->count;
		tap->rate = (double)tap->count * scale;
		if (tap->meter) {
			tap->rate =
				pmr_meter_mean(tap->meter, tap->count, time_ns,
					       pmr_uneven_ns(member, first_read_ns, last_read_ns));
			rows->summary.too_short_for_watts |= isnan(tap->rate);
		}
		if (column->emptied) {
			tap->count = PMR_EMPTY;
			tap->rate = NAN;
		}
	}
}

static void summary_totals(struct pmr_rows *rows)
{
	for (unsigned int i = 0; i < rows->nr_columns; i++) {
		const struct column *column = &rows->columns[i];

		rows->totals[column->cell] = (struct pmr_total){
			.count = column->shown ? 0 : PMR_EMPTY,
			.scope = column->scope,
			.emptied = column->emptied,
		};
	}
	rows->summary.too_short_for_watts = false;
	for (unsigned int i = 0; i < rows->nr_members; i++)
		member_total(rows, &rows->members[i]);
	pmr_gauges_read(rows, &rows->total_gauges, NULL, (double)rows->summary.time_ns,
			rows->total_metrics);

	/* Rows may follow, and the taps of a sleeper are taken to say zero. */
	for (unsigned int i = 0; i < rows->nr_members; i++) {
		struct member *member = &rows->members[i];

		member->absent = false;
		for (unsigned int j = 0; j < member->nr_taps; j++) {
			member->taps[j].count = 0;
			member->taps[j].rate = 0;
		}
	}
}

static bool recipe_falls_short(const struct pmr_rows *rows, const struct recipe *recipe,
			       const struct pmr_shortfall *shortfall)
{
	if (shortfall->metric)
		return !strcmp(shortfall->metric, rows->layout.metrics[recipe->metric]);
	if (shortfall->cause == PMR_SHORT_CORE_TYPE && recipe->unit != PMURING_NONE)
		return false;
	for (unsigned int i = 0; i < recipe->nr_inputs; i++)
		if (recipe->inputs[i] == shortfall->column)
			return true;
	return false;
}

static void summary_coverage(struct pmr_rows *rows)
{
	for (struct member *member = rows->members; member < rows->members + rows->nr_members;
	     member++)
		if (member->incomplete && !member->accounted)
			member->accounted = !pmr_coverage_add_stream(&rows->coverage,
								     member->stream);
	for (unsigned int i = 0; i < rows->coverage.nr_shortfalls; i++) {
		const struct pmr_shortfall *shortfall = &rows->coverage.shortfalls[i];

		if (!shortfall->metric)
			rows->totals[rows->columns[shortfall->column].cell].incomplete = true;
		for (unsigned int j = 0; j < rows->nr_recipes; j++)
			rows->incomplete_metrics[rows->recipes[j].metric] |=
				recipe_falls_short(rows, &rows->recipes[j], shortfall);
	}
}

/* The lateness that @percent of the samples do not exceed. */
static u64 late_quantile(const struct pmr_rows *rows, unsigned int percent)
{
	u64 rank = (rows->summary.samples * percent + 99) / 100, seen = 0;

	for (unsigned int i = 0; i < LATE_BUCKETS; i++) {
		unsigned int shift = i < 32 ? 0 : i / 16 - 1;

		seen += rows->late[i];
		if (seen >= rank)
			return min_u64(((i - shift * 16 + 1ULL) << shift) - 1,
				       rows->summary.late_worst_ns);
	}
	return 0;
}

static void culprit_insert(struct pmr_summary *summary, u32 cpu, const struct cpu_tally *tally)
{
	unsigned int at = summary->nr_culprits;
	u64 skipped = tally->missed + tally->lost;

	if (!skipped)
		return;
	for (; at && summary->culprits[at - 1].missed + summary->culprits[at - 1].lost < skipped;
	     at--)
		if (at < PMR_MAX_CULPRITS)
			summary->culprits[at] = summary->culprits[at - 1];
	if (at == PMR_MAX_CULPRITS)
		return;
	summary->culprits[at].cpu = cpu;
	summary->culprits[at].missed = tally->missed;
	summary->culprits[at].lost = tally->lost;
	summary->nr_culprits += summary->nr_culprits < PMR_MAX_CULPRITS;
}

static void summary_cpus(struct pmr_rows *rows)
{
	unsigned int nr_cpus = rows->run->machine.nr_cpus;
	struct pmr_summary *summary = &rows->summary;
	u64 read_ns = 0, busiest_ns = 0;

	memset(rows->cpu_tallies, 0, nr_cpus * sizeof(*rows->cpu_tallies));
	for (unsigned int i = 0; i < rows->nr_members; i++) {
		const struct member *member = &rows->members[i];
		struct cpu_tally *tally;

		read_ns += member->read_ns;
		if (member->stream->info.cpu >= nr_cpus)
			continue;
		/* One timer serves all of a CPU's streams, so they skip the same ticks. */
		tally = &rows->cpu_tallies[member->stream->info.cpu];
		tally->read_ns += member->read_ns;
		tally->missed = max_u64(tally->missed, member->missed);
		tally->lost = max_u64(tally->lost, member->lost);
	}
	summary->nr_culprits = 0;
	for (u32 cpu = 0; cpu < nr_cpus; cpu++) {
		busiest_ns = max_u64(busiest_ns, rows->cpu_tallies[cpu].read_ns);
		culprit_insert(summary, cpu, &rows->cpu_tallies[cpu]);
	}
	summary->read_mean_ns = summary->samples ? read_ns / summary->samples : 0;
	summary->read_share = summary->time_ns ? (double)busiest_ns / (double)summary->time_ns : 0;
}

const struct pmr_summary *pmr_rows_summary(struct pmr_rows *rows)
{
	struct pmr_summary *summary = &rows->summary;

	for (unsigned int i = 0; i < rows->nr_groups; i++)
		pmr_group_settle(rows, &rows->groups[i]);
	summary_totals(rows);
	summary_coverage(rows);
	summary->samples = 0;
	for (unsigned int i = 0; i < LATE_BUCKETS; i++)
		summary->samples += rows->late[i];
	summary->late_median_ns = late_quantile(rows, 50);
	summary->late_p99_ns = late_quantile(rows, 99);
	summary_cpus(rows);
	return summary;
}
