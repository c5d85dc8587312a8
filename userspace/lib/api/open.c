// SPDX-License-Identifier: MIT
/* These are the public calls that open a live run, a capture or a machine, and close them. */
#include <stdlib.h>

#include "handle.h"
#include "live/open.h"
#include "metrics/metrics.h"
#include "options.h"

static int handle_new(struct pmuring **out, struct pmuring_options *options, const void *given,
		      size_t size)
{
	*out = calloc(1, sizeof(**out));
	return *out ? pmr_options_copy(options, given, size, &(*out)->error) : -ENOMEM;
}

static int live_new(struct pmuring *pmuring, const struct pmuring_options *options)
{
	int ret = pmr_live_new(&pmuring->live, options->flags & PMURING_LOAD_MODULE,
			       &pmuring->error);

	if (pmuring->live)
		pmuring->run = &pmuring->live->run;
	return ret;
}

int pmuring_open_sized(struct pmuring **out, const struct pmuring_options *given, size_t size)
{
	struct pmuring_options options;
	int ret = handle_new(out, &options, given, size);
	struct pmuring *pmuring = *out;
	const char *pass;

	ret = ret ?: live_new(pmuring, &options);
	if (ret)
		return ret;
	ret = pmr_live_open(pmuring->live, &options, &pmuring->error);
	if (!ret)
		return pmr_handle_attach(pmuring, &pmuring->live->source, &options);
	if (options.flags & PMURING_OMIT_PASSES)
		return ret;
	for (unsigned int i = 0; (pass = pmuring_get_pass(pmuring, i)); i++)
		pmr_fail(&pmuring->error, -ret, "%s; pass %u: %s", pmuring->error.text, i + 1,
			 pass);
	return ret;
}

const char *pmuring_get_pass(const struct pmuring *pmuring, unsigned int index)
{
	if (!pmuring || !pmuring->live || index >= pmuring->live->nr_passes)
		return NULL;
	return pmuring->live->passes[index];
}

int pmuring_open_machine(struct pmuring **out, uint32_t flags)
{
	const struct pmuring_options given = { .flags = flags };
	struct pmuring_options options;
	struct pmr_error ignored = {};
	int ret = handle_new(out, &options, &given, sizeof(given)) ?: live_new(*out, &options);

	if (ret && *out && (*out)->run) {
		pmr_machine_free(&(*out)->run->machine);
		pmr_machine_for_model(&(*out)->run->machine, NULL, &ignored);
	}
	return ret;
}

static bool options_choose_samples(const struct pmuring_options *options)
{
	return options->nr_event_lists || options->raw_event || options->interval_ns ||
	       options->duration_ns || options->cpus || options->uncore_cpus || options->pid ||
	       options->keep_last_ns;
}

/* A hybrid has a formula for each type of core, and neighbours with one name are one column. */
static unsigned int metric_columns(const struct pmr_selection *selection)
{
	const struct pmr_metric *metrics = selection->metrics;
	unsigned int count = 0;

	for (unsigned int i = 0; i < selection->nr_metrics; i++)
		count += !i || strcmp(metrics[i].name, metrics[i - 1].name) != 0;
	return count;
}

int pmuring_open_capture_sized(struct pmuring **out, int fd, const char *name,
			       const struct pmuring_options *given, size_t size)
{
	struct pmuring_options options;
	int ret = handle_new(out, &options, given, size);
	struct pmuring *pmuring = *out;

	if (ret)
		return ret;
	if (options_choose_samples(&options))
		return pmr_fail(
			&pmuring->error, EINVAL,
			"a capture has been sampled already: its options can only add metrics and choose rows");
	ret = pmr_reader_open(&pmuring->reader, fd, name, &pmuring->error);
	if (ret)
		return ret;
	pmr_reader_watch(pmuring->reader, options.progress, options.context);
	pmuring->run = pmr_reader_source(pmuring->reader)->run;
	pmuring->description.nr_recorded_metrics = metric_columns(&pmuring->run->selection);
	for (unsigned int i = 0; !ret && i < options.nr_metric_lists; i++)
		ret = pmr_metrics_add_recorded(pmuring->run, options.metric_lists[i],
					       &pmuring->error);
	return ret ?: pmr_handle_attach(pmuring, pmr_reader_source(pmuring->reader), &options);
}

void pmuring_close(struct pmuring *pmuring)
{
	if (!pmuring)
		return;
	pmr_writer_close(pmuring->writer);
	pmr_rows_close(pmuring->rows);
	pmr_reader_close(pmuring->reader);
	pmr_live_close(pmuring->live);
	free(pmuring);
}

const char *pmuring_error(const struct pmuring *pmuring)
{
	return pmuring ? pmuring->error.text : "out of memory";
}

const char *pmuring_version(void)
{
	return PMURING_VERSION;
}
