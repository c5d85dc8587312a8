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

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, in the manual's order.
struct options {
	/* Sampling. Pointers are NULL, and numbers 0, for a flag that was not given. */
	const char **events; /* each -e, then NULL */
	unsigned int nr_events;
	const char **metrics; /* each -M, then NULL */
	unsigned int nr_metrics;
	u64 interval_ns;
	u64 duration_ns;
	const char *cpus;
	const char *uncore_cpus;
	pid_t pid;
	bool all_cpus;
	bool pin;
	bool align;

	/* Names. */
	const char *cpu_model;
	const char *events_dir;

	/* Output. Each word is one of those that --help lists, in lower case. */
	char *output; /* with %h expanded; NULL for standard output, as is "-o -" */
	bool output_given;
	bool on_stderr; /* in place of standard output, which is left to the command */
	const char *format; /* as given, else as the extension of -o says, else "table" */
	const char *per; /* "cpu" for -A */
	const char *clock;
	bool no_aggr; /* -A */
	bool rate;
	bool total;
	bool regions;

	/* record. */
	u64 keep_last_ns;
	bool force;

	/* report and plot. Times count from t0. */
	u64 every_ns;
	u64 from_ns;
	u64 to_ns; /* 0 for the end */

	/* list. */
	bool list_metrics;

	/* What is left, then NULL: the command, FILE, PATTERN or EVENTs. */
	char **args;
	unsigned int nr_args;

	/* "pmuring stat" with every flag but -e, -M, -o and --uncore-cpus, quoted for a shell. */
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

/* @argv[0] is the subcommand's name. Returns 0, 1 once it has printed help, or a negative errno. */
int options_parse(struct options *options, const struct subcommand *subcommand, int argc,
		  char **argv);
void options_free(struct options *options);

/* This is the last step of options_parse(), and refuses what cannot work together. */
int options_check(const struct options *options, const struct subcommand *subcommand);

int cmd_stat(const struct options *options);
int cmd_record(const struct options *options);
int cmd_report(const struct options *options);
int cmd_plot(const struct options *options);
int cmd_list(const struct options *options);
int cmd_explain(const struct options *options);
int cmd_doctor(const struct options *options);

#endif /* PMURING_OPTIONS_H */
