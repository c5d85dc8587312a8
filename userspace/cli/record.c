// SPDX-License-Identifier: MIT
/* pmuring record writes a live run into a capture, or with --keep-last into one for each window. */
#include <inttypes.h>
#include <stdio.h>

#include "record_file.h"
#include "session.h"

/* On a disk that is slower than the rings, draining would never end, and signals go unheard. */
#define DRAIN_NS (250 * NSEC_PER_MSEC)
#define WRITEBACK_NS NSEC_PER_SEC

struct recorder {
	const struct options *options;
	struct pmuring *pmuring;
	struct record_file file;
	unsigned int window; /* This is the number in the last window's name. */
	u64 writeback_ns;
	bool writing; /* A capture is begun and not yet whole. */
	bool void_samples;
};

static void summary_print(struct recorder *recorder)
{
	const struct pmuring_description *run = pmuring_describe(recorder->pmuring);
	const struct pmuring_written *written = pmuring_get_written(recorder->pmuring);
	double seconds = (double)written->end_ns / NSEC_PER_SEC;
	bool window = recorder->options->run.keep_last_ns;
	char words[PMURING_STATUS_TEXT_SIZE];

	fprintf(stderr, "pmuring: wrote %s: ", recorder->file.path);
	if (window)
		fprintf(stderr, "%.6f s to %.6f s", (double)run->from_ns / NSEC_PER_SEC, seconds);
	else
		fprintf(stderr, "%.6g s, %" PRIu64 " samples", seconds, written->samples);
	fprintf(stderr, ", %" PRIu64 " missed, %" PRIu64 " lost", written->missed, written->lost);
	if (written->markers)
		fprintf(stderr, ", %" PRIu64 " markers", written->markers);
	fprintf(stderr, ", %" PRIu64 " bytes\n", written->bytes);
	if (written->lost && !window)
		note("the file was written too slowly for the rings: totals are exact, but some rows are longer; use a faster disk or a longer -I");
	if (run->markers_lost)
		note("markers that %s: %" PRIu64,
		     window ? "were lost while an earlier window was written" :
			      "found no room in their ring",
		     run->markers_lost);
	if (run->markers_from_ns)
		note("the window holds all markers only from %" PRIu64
		     "ns on, since newer ones overwrote the rest; keep less, or mark less often",
		     run->markers_from_ns);
	if (run->markers_outside)
		note("markers that were set on CPUs that were not sampled: %" PRIu64
		     "; with -C, add --pin",
		     run->markers_outside);
	if (!(written->status & PMURING_STATUS_VOID))
		return;
	recorder->void_samples = true;
	pmuring_status_text(words, written->status & PMURING_STATUS_VOID);
	fprintf(stderr,
		"pmuring: some samples are void (%s), and report leaves their cells empty; see 'pmuring doctor'\n",
		words);
}

/* The first capture has its file already, and each later window gets one of its own. */
static int capture_begin(struct recorder *recorder)
{
	struct record_file *file = &recorder->file;
	int err = 0;

	if (!file->path)
		err = record_file_open_next(file, recorder->options->output, &recorder->window);
	err = err   ?:
		      checked(recorder->pmuring,
			      pmuring_write_begin(recorder->pmuring, file->fd, file->path));
	recorder->writing = !err;
	return err;
}

static int capture_drain(struct recorder *recorder)
{
	u64 begin = now_ns();
	long count;

	do
		count = pmuring_write(recorder->pmuring);
	while (count > 0 && now_ns() - begin < DRAIN_NS);
	if (count < 0)
		return checked(recorder->pmuring, (int)count);
	if (begin - recorder->writeback_ns >= WRITEBACK_NS) {
		record_file_flush(&recorder->file);
		recorder->writeback_ns = begin;
	}
	return 0;
}

/* Only the @last waits for the disk, since the rings stand still until a window is written. */
static int capture_finish(struct recorder *recorder, bool last)
{
	int err = recorder->writing ? 0 : capture_begin(recorder);

	err = err ?: checked(recorder->pmuring, pmuring_write_end(recorder->pmuring));
	err = err ?: record_file_end(&recorder->file, last);
	if (err)
		return err;
	summary_print(recorder);
	recorder->writing = false;
	record_file_close(&recorder->file);
	return 0;
}

/* A flight recorder begins no capture until it has a window, and so has nothing to drain. */
static int captures_write(struct recorder *recorder)
{
	int err = recorder->options->run.keep_last_ns ? 0 : capture_begin(recorder);

	while (!err) {
		int wake = checked(recorder->pmuring, pmuring_wait(recorder->pmuring, -1));

		if (wake == PMURING_WAKE_END)
			return capture_finish(recorder, true);
		if (wake < 0)
			err = wake;
		else if (wake == PMURING_WAKE_WINDOW)
			err = capture_finish(recorder, false);
		else if (recorder->writing)
			err = capture_drain(recorder);
	}
	return err;
}

static int record_run(struct recorder *recorder)
{
	const struct options *options = recorder->options;
	const char *path = options->output ?: "/dev/stdout";
	struct pmuring_options run = options->run;
	int err;

	run.flags |= PMURING_MARKERS | PMURING_NO_ROWS;
	run.latency_ns = PMURING_ANY_LATENCY;
	err = session_open(&recorder->pmuring, options, &run);
	err = err ?: record_file_open(&recorder->file, path, options->force);
	err = err ?: session_start();
	err = err ?: record_file_begin(&recorder->file);
	err = err ?: captures_write(recorder);
	if (err && recorder->writing && recorder->file.created)
		fail(-err, "%s; the run has ended, and report reads what was written",
		     failure_text());
	return err;
}

int cmd_record(const struct options *options)
{
	struct recorder recorder = { options, .file.fd = -1, .window = 1 };
	int status = 0;

	if (!options->output_given) {
		fail(EINVAL, "record needs -o FILE; for a pipe, that is -o -");
		failure_print();
		return EXIT_USAGE;
	}
	if (record_run(&recorder))
		status = failure_print();
	else if (recorder.void_samples)
		status = EXIT_REFUSED;
	record_file_close(&recorder.file);
	return session_close(status);
}
