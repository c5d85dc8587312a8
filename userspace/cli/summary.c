// SPDX-License-Identifier: MIT
/* These functions print each part of the summary. */
#include <inttypes.h>
#include <math.h>

#include "format/label.h"
#include "format/number.h"
#include "summary.h"

#define VALUE_WIDTH 22
/* A CPU is named once it has cost this share of the ticks. */
#define LATE_CPU_SHARE 0.001

/* As a value it lasts to the end of the statement, so one printf() can take several. */
struct word {
	char text[NUMBER_BYTES];
};

static struct word duration(u64 ns)
{
	struct word word;

	*put_duration(word.text, ns) = 0;
	return word;
}

static struct word real(double value)
{
	struct word word = { "-" };

	if (isfinite(value))
		*put_significant(word.text, value, 4) = 0;
	return word;
}

static void print_text(FILE *stream, const char *text)
{
	char clean[LABEL_MAX_BYTES + 4];
	unsigned int width;

	fwrite(clean, 1, put_printable(clean, text, &width) - clean, stream);
}

static void print_value(FILE *stream, const char *value, const char *name)
{
	fprintf(stream, "%*s  ", VALUE_WIDTH, value);
	print_text(stream, name);
}

static void print_total(FILE *stream, const struct pmuring_column *count,
			const struct pmuring_total *total)
{
	static const char *const members[][2] = {
		{ "CPU", "CPUs" },
		{ "core", "cores" },
		{ "box", "boxes" },
	};
	size_t kind = total->scope <= PMURING_SCOPE_CORE ? total->scope : 2;
	char text[NUMBER_BYTES] = "-";

	if (total->count != PMURING_EMPTY && count->energy)
		stpcpy(put_joules(text, total->count), " J");
	else if (total->count != PMURING_EMPTY)
		*put_grouped(text, total->count) = 0;
	print_value(stream, text, count->name);
	fprintf(stream, "  (%u %s", total->members, members[kind][total->members != 1]);
	if (total->incomplete || total->emptied)
		fputs("; incomplete", stream);
	if (total->emptied)
		fputs(", without the empty cells", stream);
	fputs(")\n", stream);
}

static void print_grid(FILE *stream, const struct options *options,
		       const struct pmuring_description *run, const struct pmuring_layout *layout,
		       const struct pmuring_summary *summary)
{
	u64 ticks = summary->rows + summary->missed + summary->lost;
	bool merged = options->total || options->run.every_ns || options->regions;

	fprintf(stream, merged ? "ticks: %" PRIu64 " sampled" : "rows: %" PRIu64 " full",
		summary->rows);
	fprintf(stream, ", %" PRIu64 " missed, %" PRIu64 " lost", summary->missed, summary->lost);
	if (layout->nr_scopes > 1)
		fprintf(stream, ", in %u scopes together", layout->nr_scopes);
	fputc('\n', stream);
	for (unsigned int i = 0; i < summary->nr_late_cpus; i++) {
		const struct pmuring_late_cpu *cpu = &summary->late_cpus[i];

		if ((double)(cpu->missed + cpu->lost) * layout->nr_scopes >=
		    LATE_CPU_SHARE * (double)ticks)
			fprintf(stream, "  cpu%u missed %" PRIu64 " and lost %" PRIu64 "\n",
				cpu->cpu, cpu->missed, cpu->lost);
	}
	if (summary->lost && !(run->flags & PMURING_CONFIG_OVERWRITE))
		fputs("  the reader fell behind, which cost rows but no counts: try a longer -I or a faster output\n",
		      stream);
	if (!summary->samples)
		return;
	fprintf(stream, "lateness: median %s, 99th percentile %s, worst %s\n",
		duration(summary->late_median_ns).text, duration(summary->late_p99_ns).text,
		duration(summary->late_worst_ns).text);
	fprintf(stream,
		"sampler: reads took %s a sample, %s%% of the busiest CPU; interrupts cost more\n",
		duration(summary->read_mean_ns).text, real(100 * summary->read_share).text);
}

static void print_clocks(FILE *stream, const struct pmuring_description *run)
{
	if (!run->nominal_hz)
		return;
	fprintf(stream, "clocks: nominal %s GHz", real((double)run->nominal_hz / 1e9).text);
	if (run->tsc_hz)
		fprintf(stream, ", TSC %s GHz", real((double)run->tsc_hz / 1e9).text);
	if (run->xclk_hz)
		fprintf(stream, ", XCLK %s MHz", real((double)run->xclk_hz / 1e6).text);
	fputc('\n', stream);
}

static void print_markers(FILE *stream, const struct options *options,
			  const struct pmuring_description *run,
			  const struct pmuring_summary *summary)
{
	if (summary->markers)
		fprintf(stream, "markers: %" PRIu64 ", whose reads took %s each\n",
			summary->markers, duration(summary->marker_read_ns).text);
	else if (summary->markers_lost || run->markers_outside)
		fputs("markers: none that could be read\n", stream);
	else if (options->regions)
		fputs("markers: none; a program sets them with libpmuring's region calls\n",
		      stream);
	if (summary->markers_lost)
		fprintf(stream, "  %" PRIu64 " lost, whose calls are not counted\n",
			summary->markers_lost);
	if (run->markers_from_ns > options->run.from_ns)
		fprintf(stream,
			"  those before %" PRIu64
			" ns were overwritten: for whole sums, add --from %" PRIu64 "ns\n",
			run->markers_from_ns, run->markers_from_ns);
	if (run->markers_outside)
		fprintf(stream,
			"  %" PRIu64 " set on CPUs that were not sampled: with -C, add --pin\n",
			run->markers_outside);
}

static void print_shortfall(void *stream, const char *text)
{
	print_text(stream, text);
	fputc('\n', stream);
}

static void print_trouble(FILE *stream, struct pmuring *pmuring,
			  const struct pmuring_summary *summary)
{
	static const struct {
		u32 bit;
		const char *text;
	} troubles[] = {
		{ PMURING_STATUS_DISTURBED,
		  "disturbed: something else rewrote the counters, so some cells are empty; stop perf, PCM or LIKWID and run again" },
		{ PMURING_STATUS_GAP,
		  "gap: a counter went unread for so long that it may have wrapped, so some cells are empty" },
		{ PMURING_STATUS_FAULT,
		  "fault: a counter gave an impossible value, so some cells are empty; try pmuring doctor" },
		{ PMURING_STATUS_PAUSED,
		  "paused: a CPU was offline or the machine asleep for a while, and counted nothing then" },
		{ PMURING_ROW_SKEWED,
		  "skewed: some rows were too short, or their reads too uneven, to give rates; their counts are exact" },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(troubles); i++)
		if (summary->status & troubles[i].bit)
			fprintf(stream, "%s\n", troubles[i].text);
	pmuring_list_shortfalls(pmuring, print_shortfall, stream);
	if (summary->cut_short && !(pmuring_describe(pmuring)->flags & PMURING_CONFIG_OVERWRITE))
		fputs("cut short: the records end before the run did, and so do these totals\n",
		      stream);
}

void summary_print(FILE *stream, const struct document *doc, struct pmuring *pmuring)
{
	const struct options *options = doc->options;
	const struct pmuring_summary *summary = pmuring_get_summary(pmuring);
	const struct pmuring_description *run = pmuring_describe(pmuring);
	const struct pmuring_layout *layout = pmuring_get_layout(pmuring);
	char interval[PMURING_TIME_SIZE];
	bool empty = false;

	fprintf(stream, "\ntotals over %s, sampled every %s:\n", duration(summary->time_ns).text,
		pmuring_time_text(run->interval_ns, interval));
	for (unsigned int i = 0; i < layout->nr_counts; i++)
		print_total(stream, layout->columns[i], summary->totals[i]);
	for (unsigned int i = layout->nr_counts; i < layout->nr_counts + layout->nr_metrics; i++) {
		print_value(stream, real(summary->totals[i]->value).text, layout->columns[i]->name);
		fputs(summary->totals[i]->incomplete ? "  (incomplete)\n" : "\n", stream);
		empty |= !isfinite(summary->totals[i]->value);
	}
	if (summary->too_short_for_watts && (empty || options->rate))
		fputs("no watts: energy counters move about once a millisecond, so a mean needs a run of 20 ms\n",
		      stream);
	print_grid(stream, options, run, layout, summary);
	print_clocks(stream, run);
	if (doc->with_regions)
		print_markers(stream, options, run, summary);
	print_trouble(stream, pmuring, summary);
}
