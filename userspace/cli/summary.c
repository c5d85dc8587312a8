// SPDX-License-Identifier: MIT
/* The closing summary: what was counted, and how far it can be trusted. */
#include <math.h>

#include "format/label.h"
#include "format/number.h"
#include "summary.h"
#include "units.h"

#define VALUE_WIDTH 22
/* A CPU is named once it has cost this share of the ticks. */
#define CULPRIT_SHARE 0.001

#define DURATION(ns) duration_text((char[NUMBER_BYTES]){}, ns)
#define REAL(value) real_text((char[NUMBER_BYTES]){}, value)

static const char *duration_text(char *text, u64 ns)
{
	*put_duration(text, ns) = 0;
	return text;
}

static const char *real_text(char *text, double value)
{
	if (!isfinite(value))
		return "-";
	*put_significant(text, value, 4) = 0;
	return text;
}

static void print_value(FILE *stream, const char *value, const char *name)
{
	char clean[LABEL_MAX_BYTES + 4];
	unsigned int width;

	*put_printable(clean, name, &width) = 0;
	fprintf(stream, "%*s  %s", VALUE_WIDTH, value, clean);
}

static void print_total(FILE *stream, const struct pmr_count *count, const struct pmr_total *total)
{
	static const char *const members[][2] = {
		{ "CPU", "CPUs" },
		{ "core", "cores" },
		{ "box", "boxes" },
	};
	size_t kind = total->scope <= PMURING_SCOPE_CORE ? total->scope : 2;
	char text[NUMBER_BYTES] = "-";

	if (total->count != PMR_EMPTY && count->energy)
		stpcpy(put_joules(text, total->count), " J");
	else if (total->count != PMR_EMPTY)
		*put_grouped(text, total->count) = 0;
	print_value(stream, text, count->name);
	fprintf(stream, "  (%u %s", total->members, members[kind][total->members != 1]);
	if (total->failed)
		fprintf(stream, "; %u more failed their probe", total->failed);
	if (total->incomplete)
		fputs("; incomplete, without the empty cells", stream);
	fputs(")\n", stream);
}

static void print_grid(FILE *stream, const struct pmr_layout *layout,
		       const struct pmr_summary *summary)
{
	u64 ticks = summary->rows + summary->missed + summary->lost;

	fprintf(stream, "rows: %llu full, %llu missed, %llu lost", summary->rows, summary->missed,
		summary->lost);
	if (layout->nr_scopes > 1)
		fprintf(stream, ", in %u scopes together", layout->nr_scopes);
	fputc('\n', stream);
	for (unsigned int i = 0; i < summary->nr_culprits; i++) {
		u64 missed = summary->culprits[i].missed, lost = summary->culprits[i].lost;

		if ((double)(missed + lost) * layout->nr_scopes >= CULPRIT_SHARE * (double)ticks)
			fprintf(stream, "  cpu%u missed %llu and lost %llu\n",
				summary->culprits[i].cpu, missed, lost);
	}
	if (summary->lost && !(layout->run->flags & PMURING_CONFIG_OVERWRITE))
		fputs("  the reader fell behind, which cost rows but no counts: try a longer -I, or pmuring record\n",
		      stream);
	if (!summary->samples)
		return;
	fprintf(stream, "lateness: median %s, 99th percentile %s, worst %s\n",
		DURATION(summary->late_median_ns), DURATION(summary->late_p99_ns),
		DURATION(summary->late_worst_ns));
	fprintf(stream,
		"sampler: reads took %s a sample, %s%% of the busiest CPU; interrupts cost more\n",
		DURATION(summary->read_mean_ns), REAL(100 * summary->read_share));
}

static void print_clocks(FILE *stream, const struct pmr_machine *machine)
{
	if (!machine->nominal_hz)
		return;
	fprintf(stream, "clocks: nominal %s GHz", REAL((double)machine->nominal_hz / 1e9));
	if (machine->tsc_hz)
		fprintf(stream, ", TSC %s GHz", REAL((double)machine->tsc_hz / 1e9));
	if (machine->xclk_hz)
		fprintf(stream, ", XCLK %s MHz", REAL((double)machine->xclk_hz / 1e6));
	fputc('\n', stream);
}

static void print_markers(FILE *stream, const struct pmr_summary *summary,
			  const struct pmuring_status *status)
{
	u64 lost = summary->markers_lost, outside = status ? status->markers_outside : 0;

	if (status && status->markers_lost > lost)
		lost = status->markers_lost;
	if (summary->markers)
		fprintf(stream, "markers: %llu, whose reads took %s each\n", summary->markers,
			DURATION(summary->marker_read_ns));
	else
		fputs("markers: none; a program sets them with libpmuring's region calls\n",
		      stream);
	if (summary->marker_gap_ns)
		fprintf(stream,
			"  each call includes one marker's cost: at most %s, the least time between two\n",
			DURATION(summary->marker_gap_ns));
	if (lost)
		fprintf(stream, "  %llu were lost, and their calls are not counted\n", lost);
	if (outside)
		fprintf(stream, "  %llu were set on CPUs that were not sampled: try --pin\n",
			outside);
}

static void print_trouble(FILE *stream, const struct pmr_run *run,
			  const struct pmr_summary *summary)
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
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(troubles); i++)
		if (summary->status & troubles[i].bit)
			fprintf(stream, "%s\n", troubles[i].text);
	if (summary->cut && !(run->flags & PMURING_CONFIG_OVERWRITE))
		fputs("cut short: the records end before the run did, and so do these totals\n",
		      stream);
}

void summary_print(FILE *stream, const struct options *options, const struct pmr_layout *layout,
		   const struct pmr_summary *summary, const struct pmuring_status *status)
{
	char interval[PMR_TIME_SIZE];

	fprintf(stream, "\ntotals over %s, sampled every %s:\n", DURATION(summary->time_ns),
		pmr_time_text(layout->run->interval_ns, interval));
	for (unsigned int i = 0; i < layout->nr_counts; i++)
		print_total(stream, &layout->counts[i], &summary->totals[i]);
	for (unsigned int i = 0; i < layout->nr_metrics; i++) {
		print_value(stream, REAL(summary->metrics[i]), layout->metrics[i]);
		fputc('\n', stream);
	}
	print_grid(stream, layout, summary);
	if (layout->nr_metrics)
		print_clocks(stream, &layout->run->machine);
	if (options->regions)
		print_markers(stream, summary, status);
	print_trouble(stream, layout->run, summary);
}
