/* SPDX-License-Identifier: MIT */
/*
 * This is the parsed command line. A flag that a subcommand does not take is refused before it
 * runs.
 */
#ifndef PMURING_OPTIONS_H
#define PMURING_OPTIONS_H

#include <sys/types.h>

#include "message.h"

/*
 * These are the tool's own exit statuses. A command's status is passed on when all else went well.
 */
#define EXIT_REFUSED 1 /* It also means that the run failed, or that some rows were disturbed. */
#define EXIT_USAGE 2
#define EXIT_NOT_EXECUTABLE 126
#define EXIT_NOT_FOUND 127

/* A subcommand takes some of these sets of flags. */
#define OPTIONS_SAMPLING (1U << 0)
#define OPTIONS_METRICS (1U << 1) /* -M */
#define OPTIONS_NAMES (1U << 2) /* --cpu-model --events-dir */
#define OPTIONS_OUTPUT (1U << 3)
#define OPTIONS_FILE (1U << 4) /* -o */
#define OPTIONS_RECORD (1U << 5) /* --keep-last --force */
#define OPTIONS_RANGE (1U << 6) /* --every --from --to */
#define OPTIONS_LIST (1U << 7) /* --metrics */
#define OPTIONS_PLOT (1U << 8) /* -e for the panels, --per -A --clock */

#define ARGS_ANY (~0U)

/* A field is zero for a flag that was not given. A word is one that --help lists, in lower case. */
struct options {
	/* This holds each flag with a value that goes to the library as it is. -A sets per. */
	struct pmuring_options run;
	const char **events; /* These are the arguments of -e, which for plot are columns. */
	unsigned int nr_events;
	const char **metrics; /* This is the array that run.metric_lists points to. */

	char *output; /* It has %h expanded, and is NULL for standard output, as with "-o -". */
	const char *format; /* By default the extension of -o decides, or it is "table". */
	const char *clock;
	bool output_given;
	bool on_stderr; /* The rows go there, because standard output is left to the command. */

	bool all_cpus;
	bool pin;
	bool align;
	bool no_aggr;
	bool rate;
	bool total;
	bool regions;
	bool force;
	bool list_metrics;

	/* This is what is left, and then NULL: the command, FILE, PATTERN or EVENTs. */
	char **args;
	unsigned int nr_args;

	/* This is "pmuring stat" with every flag but -e, -M, -o and --uncore-cpus, for a shell. */
	char *rerun;
};

struct subcommand {
	const char *name;
	int (*run)(const struct options *options); /* It returns the exit status. */
	unsigned int takes; /* These are OPTIONS_*. */
	unsigned int min_args;
	unsigned int max_args;
	const char *usage; /* This follows its name. */
	const char *summary; /* It is one line. */
	const char *examples; /* These are indented lines for --help, or NULL. */
};

int cmd_stat(const struct options *options);
int cmd_record(const struct options *options);
int cmd_report(const struct options *options);
int cmd_plot(const struct options *options);
int cmd_list(const struct options *options);
int cmd_explain(const struct options *options);
int cmd_doctor(const struct options *options);

#endif /* PMURING_OPTIONS_H */
