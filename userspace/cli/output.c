// SPDX-License-Identifier: MIT
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "destination.h"
#include "format/format.h"
#include "output.h"
#include "summary.h"

#define PUMP_ROWS 4096

struct output {
	struct sink sink;
	const struct format *format;
	struct pmr_source *source;
	struct pmr_rows *rows;
	bool only_regions;
	bool realtime;
	enum destination_kind kind;
	bool begun;
};

static const struct format *const formats[] = {
	&format_table,
	&format_csv,
	&format_jsonl,
	&format_perfetto,
};

static const char *const fixed_names[] = {
	"tick",	  "time_ns", "socket", "scope",	  "dt_ns", "read_ns", "missed",	  "lost",
	"status", "region",  "calls",  "counted", "moved", "shared",  "unpaired",
};

static bool name_is_taken(const struct sink *sink, const char *name)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(fixed_names); i++)
		if (!strcmp(name, fixed_names[i]))
			return true;
	for (unsigned int i = 0; i < sink->nr_names; i++)
		if (!strcmp(name, sink->names[i]))
			return true;
	return false;
}

/* Readers of CSV and JSON keep only one of two equal names, so a second gets a number. */
static int name_add(struct sink *sink, const char *stem, const char *suffix)
{
	char *name;

	if (asprintf(&name, "%s%s", stem, suffix) < 0)
		return -ENOMEM;
	for (unsigned int i = sink->nr_names + 1; name_is_taken(sink, name); i++) {
		free(name);
		if (asprintf(&name, "%s%s.%u", stem, suffix, i) < 0)
			return -ENOMEM;
	}
	sink->names[sink->nr_names++] = name;
	return 0;
}

static int names_init(struct sink *sink, struct pmr_error *error)
{
	const struct pmr_layout *layout = sink->layout;
	size_t nr = (size_t)layout->nr_counts + layout->nr_metrics;
	int ret = 0;

	if (nr > SINK_MAX_NAMES)
		return pmr_fail(error, E2BIG, "%zu columns are too many: the limit is %d", nr,
				SINK_MAX_NAMES);
	sink->names = calloc(nr + 1, sizeof(*sink->names));
	if (!sink->names)
		return pmr_no_memory(error);
	for (unsigned int i = 0; !ret && i < layout->nr_counts; i++)
		ret = name_add(sink, layout->counts[i].name, sink->options->rate ? "/s" : "");
	for (unsigned int i = 0; !ret && i < layout->nr_metrics; i++)
		ret = name_add(sink, layout->metrics[i], "");
	return ret ? pmr_no_memory(error) : 0;
}

/* The wall clock may have jumped since the start. */
static void output_set_clock(struct output *output, u64 time_ns)
{
	struct pmr_source *source = output->source;

	if (source->read_clock)
		source->read_clock(source, time_ns);
	output->sink.clock_ns = pmr_run_realtime_base(source->run, time_ns);
}

static void output_realtime_row(void *context, const struct pmr_row *row)
{
	struct output *output = context;

	output_set_clock(output, row->time_ns);
	output->format->row(&output->sink, row);
}

static void output_call(void *context, const struct pmr_call *call)
{
	struct output *output = context;

	if (output->realtime)
		output_set_clock(output, call->begin_ns);
	output->format->call(&output->sink, call);
}

static int output_open_rows(struct output *output, struct pmr_source *source,
			    struct pmr_error *error)
{
	const struct options *options = output->sink.options;
	const struct format *format = output->format;
	struct pmr_rows_config config = {
		.per = options->per,
		.every_ns = options->every_ns,
		.from_ns = options->from_ns,
		.to_ns = options->to_ns,
		.total = options->total || output->only_regions,
		.rates = options->rate || format->rates,
		.regions = options->regions || format->call,
		.call = format->call ? output_call : NULL,
		.context = output,
	};

	return pmr_rows_open(&output->rows, source, &config, error);
}

static int output_open_file(struct output *output, struct pmr_error *error)
{
	const char *path = output->sink.options->output;
	int fd = output->sink.options->on_stderr ? STDERR_FILENO : STDOUT_FILENO;

	if (path) {
		int ret = destination_spare(path);

		if (ret)
			return ret;
		fd = destination_open(path, &output->kind);
		if (fd < 0)
			return pmr_fail(error, errno, "cannot write %s: %m; choose another -o",
					path);
	}
	return sink_open(&output->sink, fd) ? pmr_no_memory(error) : 0;
}

int output_open(struct output **result, const struct options *options, struct pmr_source *source,
		struct pmr_error *error)
{
	struct output *output = calloc(1, sizeof(*output));
	int ret;

	*result = output;
	if (!output)
		return pmr_no_memory(error);
	output->sink.fd = -1;
	output->sink.options = options;
	output->source = source;
	output->realtime = options->clock && !strcmp(options->clock, "realtime");
	for (unsigned int i = 0; i < ARRAY_SIZE(formats); i++)
		if (!strcmp(options->format, formats[i]->name))
			output->format = formats[i];
	if (!output->format)
		return pmr_fail(error, EINVAL, "there is no format '%s'", options->format);
	output->only_regions = options->regions && output->format->region;

	ret = output_open_rows(output, source, error);
	if (ret)
		return ret;
	output->sink.layout = pmr_rows_layout(output->rows);
	return names_init(&output->sink, error) ?: output_open_file(output, error);
}

static int output_check(const struct sink *sink, struct pmr_error *error)
{
	const char *standard = sink->options->on_stderr ? "standard error" : "standard output";
	const char *name = sink->options->output ?: standard;

	if (!sink->errnum)
		return 0;
	if (sink->errnum == EPIPE)
		return pmr_fail(error, EPIPE, "the reader of %s has gone, so the rows end here",
				name);
	return pmr_fail(error, sink->errnum, "cannot write %s: %s; the rows so far are whole", name,
			strerror(sink->errnum));
}

/* The run has started, so the file's old contents can go. */
static int output_begin(struct output *output, struct pmr_error *error)
{
	struct sink *sink = &output->sink;
	const struct pmr_run *run = sink->layout->run;

	output->begun = true;
	signal(SIGPIPE, SIG_IGN);
	if (sink->options->clock)
		sink->clock_ns = output->realtime ? run->t0_realtime_ns : run->t0_ns;
	if (destination_empty(sink->fd, output->kind))
		sink->errnum = errno;
	if (output->format->begin && output->format->begin(sink))
		return pmr_no_memory(error);
	return 0;
}

int output_pump(struct output *output, struct pmr_error *error)
{
	struct sink *sink = &output->sink;
	const struct pmr_row *row;
	int ret;

	if (output->only_regions)
		return pmr_rows_next(output->rows, &row, error);
	ret = output->begun ? 0 : output_begin(output, error);
	if (ret)
		return ret;
	if (output->realtime)
		ret = pmr_rows_each(output->rows, PUMP_ROWS, output_realtime_row, output, error);
	else
		ret = pmr_rows_each(output->rows, PUMP_ROWS, output->format->row, sink, error);
	if (ret <= 0)
		sink_flush(sink);
	return output_check(sink, error) ?: ret;
}

static int output_regions(struct output *output, struct pmr_error *error)
{
	struct sink *sink = &output->sink;
	const struct pmr_region *region;
	int ret;

	for (unsigned int i = 0; (region = pmr_rows_region(output->rows, i)); i++)
		if (strlen(region->name) > sink->region_width)
			sink->region_width = strlen(region->name);
	ret = output_begin(output, error);
	for (unsigned int i = 0; !ret && (region = pmr_rows_region(output->rows, i)); i++)
		output->format->region(sink, region);
	return ret;
}

int output_finish(struct output *output)
{
	struct sink *sink = &output->sink;
	const struct pmr_summary *summary;

	if (output->only_regions && output_regions(output, &tool_error))
		return failure_print();
	if (output->format->end)
		output->format->end(sink);
	sink_flush(sink);
	/* A network file system reports a full disk only now. */
	if (sink->options->output) {
		if (close(sink->fd) && !sink->errnum)
			sink->errnum = errno;
		sink->fd = -1;
	}
	summary = pmr_rows_summary(output->rows);
	summary_print(stderr, sink->options, sink->layout, summary);
	if (output_check(sink, &tool_error))
		return failure_print();
	return summary->status & PMURING_STATUS_VOID ? EXIT_REFUSED : 0;
}

void output_close(struct output *output)
{
	struct sink *sink;

	if (!output)
		return;
	sink = &output->sink;
	if (output->kind == DESTINATION_NEW && !output->begun)
		unlink(sink->options->output);
	if (sink->options->output && sink->fd >= 0)
		close(sink->fd);
	for (unsigned int i = 0; i < sink->nr_names; i++)
		free(sink->names[i]);
	free(sink->names);
	sink_close(sink);
	pmr_rows_close(output->rows);
	free(output);
}
