// SPDX-License-Identifier: MIT
/* pmuring record: rings in, a capture out; or with --keep-last, one for each window. */
#include <stdio.h>

#include "capture/capture.h"
#include "destination.h"
#include "record_file.h"
#include "rows/rows.h"
#include "session.h"
#include "base/units.h"

/* On a disk that is slower than the rings, draining would never end, and signals go unheard. */
#define DRAIN_NS (250 * NSEC_PER_MSEC)
#define WRITEBACK_NS NSEC_PER_SEC

struct recorder {
	const struct options *options;
	struct session *session;
	struct record_file file;
	struct pmr_writer *writer;
	unsigned int window; /* the number in the last window's name */
	u64 writeback_ns;
	bool void_samples;
};

static void summary_print(struct recorder *recorder, struct pmr_error *error)
{
	const struct pmr_run *run = session_source(recorder->session)->run;
	const struct pmr_tally *tally = pmr_writer_tally(recorder->writer);
	double seconds = (double)tally->end_ns / NSEC_PER_SEC;
	char words[PMR_STATUS_TEXT_SIZE];

	fprintf(stderr, "pmuring: wrote %s: ", recorder->file.path);
	if (recorder->options->keep_last_ns)
		fprintf(stderr, "%.6f s to %.6f s", (double)run->from_ns / NSEC_PER_SEC, seconds);
	else
		fprintf(stderr, "%.6g s, %llu samples", seconds, tally->samples);
	fprintf(stderr, ", %llu missed, %llu lost", tally->missed, tally->lost);
	if (tally->markers)
		fprintf(stderr, ", %llu markers", tally->markers);
	fprintf(stderr, ", %llu bytes\n", (u64)tally->bytes);
	if (tally->lost && !recorder->options->keep_last_ns)
		pmr_notice(
			error,
			"the file was written too slowly for the rings: totals are exact, but some rows are longer; use a faster disk or a longer -I");
	if (run->markers_lost)
		pmr_notice(error, "markers that %s: %llu",
			   recorder->options->keep_last_ns ?
				   "were lost while an earlier window was written" :
				   "found no room in their ring",
			   run->markers_lost);
	if (run->markers_from_ns)
		pmr_notice(
			error,
			"the window holds all markers only from %lluns on, since newer ones overwrote the rest; keep less, or mark less often",
			run->markers_from_ns);
	if (run->markers_outside)
		pmr_notice(
			error,
			"markers that were set on CPUs that were not sampled: %llu; with -C, add --pin",
			run->markers_outside);
	if (!(tally->status & PMURING_STATUS_VOID))
		return;
	recorder->void_samples = true;
	pmr_status_text(words, tally->status & PMURING_STATUS_VOID);
	fprintf(stderr,
		"pmuring: some samples are void (%s), and report leaves their cells empty; see 'pmuring doctor'\n",
		words);
}

static int capture_begin(struct recorder *recorder, struct pmr_error *error)
{
	return pmr_writer_open(&recorder->writer, recorder->file.fd, recorder->file.path,
			       session_source(recorder->session), error);
}

static int capture_drain(struct recorder *recorder, struct pmr_error *error)
{
	u64 begin = pmr_now_ns();
	long count;

	do
		count = pmr_writer_append(recorder->writer, error);
	while (count > 0 && pmr_now_ns() - begin < DRAIN_NS);
	if (count < 0)
		return (int)count;
	if (begin - recorder->writeback_ns >= WRITEBACK_NS) {
		record_file_flush(&recorder->file);
		recorder->writeback_ns = begin;
	}
	return 0;
}

/* Only the @last waits for the disk: the rings stand still until a window is written. */
static int capture_finish(struct recorder *recorder, bool last, struct pmr_error *error)
{
	int err;

	err = pmr_writer_finish(recorder->writer, error);
	err = err ?: record_file_end(&recorder->file, last, error);
	if (err)
		return err;
	summary_print(recorder, error);
	pmr_writer_close(recorder->writer);
	recorder->writer = NULL;
	record_file_close(&recorder->file);
	return 0;
}

static int record_all(struct recorder *recorder, struct pmr_error *error)
{
	int err = capture_begin(recorder, error);

	while (!err) {
		int event = session_wait(recorder->session, error);

		if (event == SESSION_END)
			return capture_finish(recorder, true, error);
		err = event < 0 ? event : capture_drain(recorder, error);
	}
	return err;
}

static int window_write(struct recorder *recorder, bool last, struct pmr_error *error)
{
	int err = 0;

	if (!recorder->file.path)
		err = record_file_open_next(&recorder->file, recorder->options->output,
					    &recorder->window, error);
	err = err ?: capture_begin(recorder, error);
	return err ?: capture_finish(recorder, last, error);
}

static int record_windows(struct recorder *recorder, struct pmr_error *error)
{
	int event, err = 0;

	do {
		event = session_wait(recorder->session, error);
		if (event != SESSION_DATA)
			err = event < 0 ? event :
					  window_write(recorder, event == SESSION_END, error);
	} while (!err && event != SESSION_END);
	return err;
}

static int record_run(struct recorder *recorder, struct pmr_error *error)
{
	const struct options *options = recorder->options;
	unsigned int flags = SESSION_MARKERS |
			     (destination_is_stdout(options->output) ? SESSION_OWNS_STDOUT : 0);
	const char *path = options->output ?: "/dev/stdout";
	int err = session_open(&recorder->session, options, flags, error);

	err = err ?: record_file_open(&recorder->file, path, options->force, error);
	err = err ?: session_start(recorder->session, error);
	err = err ?: record_file_begin(&recorder->file, error);
	if (err)
		return err;
	err = options->keep_last_ns ? record_windows(recorder, error) : record_all(recorder, error);
	if (err && recorder->writer && recorder->file.created)
		pmr_fail(error, -err, "%s; the run has ended, and report reads what was written",
			 error->text);
	return err;
}

int cmd_record(const struct options *options)
{
	struct recorder recorder = { options, .file.fd = -1, .window = 1 };
	int status = 0;

	if (!options->output_given) {
		pmr_fail(&tool_error, EINVAL, "record needs -o FILE; for a pipe, that is -o -");
		failure_print();
		return EXIT_USAGE;
	}
	if (record_run(&recorder, &tool_error))
		status = failure_print();
	else if (recorder.void_samples)
		status = EXIT_REFUSED;
	pmr_writer_close(recorder.writer);
	record_file_close(&recorder.file);
	return session_close(recorder.session, status);
}
