// SPDX-License-Identifier: MIT
/* These functions name the columns, open the file, and pass the batches to a format. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "output.h"
#include "summary.h"

#define MAX_COLUMNS 2048

static const struct format *const formats[] = {
	&format_table,
	&format_csv,
	&format_jsonl,
	&format_perfetto,
};

void output_choose(struct output *output, const struct options *options,
		   struct pmuring_options *rows)
{
	const struct format *format = formats[0];

	for (unsigned int i = 0; i < ARRAY_SIZE(formats); i++)
		if (!strcmp(options->format, formats[i]->name))
			format = formats[i];
	*output = (struct output){ .doc = { .sink.fd = -1, .options = options },
				   .format = format,
				   .only_regions = options->regions && format->region };
	output->doc.with_regions = options->regions || format->call;
	*rows = options->run;
	if (options->total || output->only_regions)
		rows->flags |= PMURING_TOTAL;
	if (options->rate || format->rates)
		rows->flags |= PMURING_RATES;
	if (output->doc.with_regions)
		rows->flags |= PMURING_REGIONS | PMURING_MARKERS;
}

static bool name_is_taken(const struct document *doc, const char *name)
{
	for (unsigned int i = 0; i < NR_FIXED_FIELDS; i++)
		if (!strcmp(name, row_fields[i]) || !strcmp(name, region_fields[i]))
			return true;
	for (unsigned int i = 0; i < doc->nr_names; i++)
		if (!strcmp(name, doc->names[i]))
			return true;
	return false;
}

/* Readers of CSV and JSON keep only one of two equal names, so a second gets a number. */
static int name_add(struct document *doc, const char *stem, const char *suffix)
{
	char *name;

	if (asprintf(&name, "%s%s", stem, suffix) < 0)
		return -ENOMEM;
	for (unsigned int i = doc->nr_names + 1; name_is_taken(doc, name); i++) {
		free(name);
		if (asprintf(&name, "%s%s.%u", stem, suffix, i) < 0)
			return -ENOMEM;
	}
	doc->names[doc->nr_names++] = name;
	return 0;
}

static int names_init(struct document *doc)
{
	const struct pmuring_layout *layout = doc->layout;
	size_t nr = (size_t)layout->nr_counts + layout->nr_metrics;

	if (nr > MAX_COLUMNS)
		return fail(E2BIG, "%zu columns are too many: the limit is %d", nr, MAX_COLUMNS);
	doc->names = calloc(nr + 1, sizeof(*doc->names));
	if (!doc->names)
		return fail_no_memory();
	for (unsigned int i = 0; i < nr; i++)
		if (name_add(doc, layout->columns[i]->name,
			     doc->options->rate && i < layout->nr_counts ? "/s" : ""))
			return fail_no_memory();
	while (!doc->options->rate && doc->nr_plain < layout->nr_counts &&
	       !layout->columns[doc->nr_plain]->energy)
		doc->nr_plain++;
	return 0;
}

/* Returns what --clock adds to a time from t0. The wall clock may have jumped since the start. */
static u64 clock_base(const struct output *output, u64 time_ns)
{
	if (output->realtime)
		return pmuring_realtime_base(output->pmuring, time_ns);
	return output->doc.options->clock ? output->doc.run->t0_ns : 0;
}

static void call_write(void *context, const struct pmuring_call *call)
{
	struct output *output = context;

	output->doc.clock_ns = clock_base(output, call->begin_ns);
	output->format->call(&output->doc, call);
}

/* The format gets the batch in stretches, within each of which the clock does not jump. */
static void batch_write(struct output *output, const struct pmuring_batch *batch)
{
	struct document *doc = &output->doc;

	for (size_t first = 0, end; first < batch->nr_rows; first = end) {
		doc->clock_ns = clock_base(output, batch->time_ns[first]);
		end = output->realtime ? first + 1 : batch->nr_rows;
		while (end < batch->nr_rows &&
		       clock_base(output, batch->time_ns[end]) == doc->clock_ns)
			end++;
		output->format->rows(doc, batch, first, end);
	}
}

int output_open(struct output *output, struct pmuring *pmuring)
{
	struct document *doc = &output->doc;
	const char *path = doc->options->output;
	int ret, fd = doc->options->on_stderr ? STDERR_FILENO : STDOUT_FILENO;

	if (strcmp(doc->options->format, output->format->name) != 0)
		return fail(EINVAL, "there is no format '%s'", doc->options->format);
	output->pmuring = pmuring;
	output->realtime = doc->options->clock && !strcmp(doc->options->clock, "realtime");
	doc->layout = pmuring_get_layout(pmuring);
	if (output->format->call)
		pmuring_on_call(pmuring, call_write, output);
	ret = names_init(doc) ?: destination_spare(path);
	if (ret)
		return ret;
	if (path)
		fd = destination_open(path, &output->kind);
	if (fd < 0)
		return fail(errno, "cannot write %s: %m; choose another -o", path);
	return sink_open(&doc->sink, fd) ? fail_no_memory() : 0;
}

static int output_check(const struct document *doc)
{
	const char *standard = doc->options->on_stderr ? "standard error" : "standard output";
	const char *name = doc->options->output ?: standard;
	int errnum = doc->sink.errnum;

	if (!errnum)
		return 0;
	if (errnum == EPIPE)
		return fail(EPIPE, "the reader of %s has gone, so the rows end here", name);
	return fail(errnum, "cannot write %s: %s; the rows so far are whole", name,
		    strerror(errnum));
}

/* The run has started, so the file's old contents can go. */
static int output_begin(struct output *output)
{
	struct document *doc = &output->doc;

	output->begun = true;
	signal(SIGPIPE, SIG_IGN);
	doc->run = pmuring_describe(output->pmuring);
	doc->clock_ns = clock_base(output, 0);
	if (destination_empty(doc->sink.fd, output->kind))
		doc->sink.errnum = errno;
	return output->format->begin(doc) ? fail_no_memory() : 0;
}

static int regions_write(struct output *output)
{
	const struct pmuring_region_total *region;
	struct document *doc = &output->doc;
	int ret;

	for (unsigned int i = 0; (region = pmuring_get_region(output->pmuring, i)); i++)
		if (strlen(region->name) > doc->region_width)
			doc->region_width = strlen(region->name);
	ret = output_begin(output);
	for (unsigned int i = 0; !ret && (region = pmuring_get_region(output->pmuring, i)); i++)
		output->format->region(doc, region);
	return ret;
}

int output_write(struct output *output)
{
	int err = output->only_regions ? 0 : output_begin(output), ret = 1;

	while (!err && ret) {
		const struct pmuring_batch *batch;

		ret = pmuring_next_batch(output->pmuring, &batch, 0);
		if (ret > 0 && !output->only_regions)
			batch_write(output, batch);
		/* Whatever is ready reaches the file before a wait, and before a failure is told. */
		if (ret <= 0)
			sink_flush(&output->doc.sink);
		err = output_check(&output->doc);
		if (!err && ret < 0) {
			int woken = ret == -EAGAIN ? pmuring_wait(output->pmuring, -1) : ret;

			err = woken < 0 ? checked(output->pmuring, woken) : 0;
		}
	}
	return err;
}

int output_finish(struct output *output)
{
	struct document *doc = &output->doc;
	struct sink *sink = &doc->sink;

	if (output->only_regions && regions_write(output))
		return failure_print();
	if (output->format->end)
		output->format->end(doc);
	sink_flush(sink);
	/* A network file system reports a full disk only now. */
	if (doc->options->output) {
		if (close(sink->fd) && !sink->errnum)
			sink->errnum = errno;
		sink->fd = -1;
	}
	summary_print(stderr, doc, output->pmuring);
	if (output_check(doc))
		return failure_print();
	return pmuring_get_summary(output->pmuring)->status & PMURING_STATUS_VOID ? EXIT_REFUSED :
										    0;
}

void output_close(struct output *output)
{
	struct document *doc = &output->doc;

	if (output->kind == DESTINATION_NEW && !output->begun)
		unlink(doc->options->output);
	if (doc->options->output && doc->sink.fd >= 0)
		close(doc->sink.fd);
	for (unsigned int i = 0; i < doc->nr_names; i++)
		free(doc->names[i]);
	free(doc->names);
	free(doc->state);
	sink_close(&doc->sink);
}
