// SPDX-License-Identifier: MIT
/* One table of flags gives both the parser and the text of --help. */
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "destination.h"
#include "extension.h"
#include "flags.h"
#include "flags_check.h"
#include "times.h"
#include "word.h"

/* A flag with no letter is known to getopt by its place in the table, from here on. */
#define FIRST_CODE 256

enum flag_kind {
	SWITCH,
	TEXT,
	EVENTS,
	METRICS,
	WORD,
	SPAN,
	INSTANT,
	INTERVAL,
	PID,
	PATH
};

struct flag {
	unsigned int sets; /* It belongs to these OPTIONS_*. */
	char letter;
	const char *name;
	enum flag_kind kind;
	size_t offset;
	const char *value; /* For a WORD, this has the choices with | between them. */
	const char *help;
};

#define AT(field) offsetof(struct options, field)

static const struct flag flags[] = {
	{ OPTIONS_SAMPLING, 'e', "event", EVENTS, 0, "EVENTS",
	  "names, rNNNN, cpu/event=...,umask=.../ or @FILE" },
	{ OPTIONS_PLOT, 'e', "event", EVENTS, 0, "COLUMNS", "the events and metrics to draw" },
	{ OPTIONS_METRICS, 'M', "metrics", METRICS, 0, "METRICS",
	  "built-in metrics, or NAME=FORMULA" },
	{ OPTIONS_SAMPLING, 'I', "interval", INTERVAL, AT(run.interval_ns), "T",
	  "time between samples (100ms); a bare number is ms" },
	{ OPTIONS_SAMPLING, 'a', "all-cpus", SWITCH, AT(all_cpus), NULL,
	  "count all that runs on every CPU" },
	{ OPTIONS_SAMPLING, 'C', "cpu", TEXT, AT(run.cpus), "CPUS",
	  "count all that runs on these CPUs, such as 0-3,8" },
	{ OPTIONS_SAMPLING, 'p', "pid", PID, AT(run.pid), "PID",
	  "count a running process, until it ends" },
	{ OPTIONS_SAMPLING, 0, "pin", SWITCH, AT(pin), NULL, "confine the command to -C" },
	{ OPTIONS_SAMPLING, 0, "duration", SPAN, AT(run.duration_ns), "T",
	  "stop after this long, and end the command" },
	{ OPTIONS_SAMPLING, 0, "uncore-cpus", TEXT, AT(run.uncore_cpus), "CPUS",
	  "the CPUs that read uncore and energy counters" },
	{ OPTIONS_SAMPLING, 0, "align", SWITCH, AT(align), NULL,
	  "start on a wall-clock multiple of the interval" },
	{ OPTIONS_FILE, 'o', "output", PATH, 0, "FILE", "write here; %h is the host's name" },
	{ OPTIONS_OUTPUT, 0, "format", WORD, AT(format), "table|csv|jsonl|perfetto",
	  "a table, unless the extension of -o says otherwise" },
	{ OPTIONS_OUTPUT | OPTIONS_PLOT, 0, "per", WORD, AT(run.per),
	  "system|socket|die|l3|type|core|cpu|box", "what one row sums (system; type on hybrids)" },
	{ OPTIONS_OUTPUT | OPTIONS_PLOT, 'A', "no-aggr", SWITCH, AT(no_aggr), NULL,
	  "the same as --per cpu" },
	{ OPTIONS_OUTPUT, 0, "rate", SWITCH, AT(rate), NULL, "events per second, not per row" },
	{ OPTIONS_OUTPUT, 0, "total", SWITCH, AT(total), NULL, "one row for the whole run" },
	{ OPTIONS_OUTPUT, 0, "regions", SWITCH, AT(regions), NULL,
	  "the counts of the regions that the program marks" },
	{ OPTIONS_OUTPUT | OPTIONS_PLOT, 0, "clock", WORD, AT(clock), "monotonic|realtime",
	  "times on this clock, not from the run's start" },
	{ OPTIONS_RECORD, 0, "keep-last", SPAN, AT(run.keep_last_ns), "T",
	  "flight recorder: write the last T on SIGUSR1 or exit" },
	{ OPTIONS_RECORD, 0, "force", SWITCH, AT(force), NULL, "overwrite an existing capture" },
	{ OPTIONS_RANGE, 0, "every", SPAN, AT(run.every_ns), "T",
	  "merge rows into rows this long" },
	{ OPTIONS_RANGE, 0, "from", INSTANT, AT(run.from_ns), "T", "begin this far into the run" },
	{ OPTIONS_RANGE, 0, "to", SPAN, AT(run.to_ns), "T", "end this far into the run" },
	{ OPTIONS_LIST, 0, "metrics", SWITCH, AT(list_metrics), NULL,
	  "the built-in metrics, with their formulas" },
	{ OPTIONS_NAMES, 0, "cpu-model", TEXT, AT(run.cpu_model), "ID",
	  "use the names of a model such as GenuineIntel-6-55-7" },
	{ OPTIONS_NAMES, 0, "events-dir", TEXT, AT(run.events_dir), "DIR",
	  "an intel/perfmon checkout, or perf's pmu-events" },
};

/* People who know perf stat will try these, and are told our spelling. */
static const char *const perf_flags[][2] = {
	{ "-x", "--format csv" },	{ "-j", "--format jsonl" },
	{ "--json", "--format jsonl" }, { "--per-socket", "--per socket" },
	{ "--per-die", "--per die" },	{ "--per-core", "--per core" },
	{ "--per-cache", "--per l3" },	{ "--timeout", "--duration" },
	{ "--interval-print", "-I" },	{ "--interval-count", "--duration" },
};

static void help_print(const struct subcommand *subcommand)
{
	printf("Usage: pmuring %s %s\n\n%s\n\nOptions:\n", subcommand->name, subcommand->usage,
	       subcommand->summary);
	for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++) {
		int width;

		if (!(flag->sets & subcommand->takes))
			continue;
		width = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");
		width += printf("--%s %s", flag->name, flag->value ?: "") - !flag->value;
		if (width > 25) {
			putchar('\n');
			width = 0;
		}
		printf("%*s%s\n", 27 - width - !flag->value, "", flag->help);
	}
	printf("  -h, --help               show this\n");
	if (subcommand->takes & (OPTIONS_SAMPLING | OPTIONS_RANGE))
		printf("\nA time T takes one of ns us ms s m h.\n");
	if (subcommand->examples)
		printf("\nExamples:\n%s", subcommand->examples);
}

static int flag_code(const struct flag *flag)
{
	return flag->letter ?: FIRST_CODE + (int)(flag - flags);
}

static const struct flag *flag_find(unsigned int sets, int code)
{
	for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++)
		if ((flag->sets & sets) && flag_code(flag) == code)
			return flag;
	return NULL;
}

static int word_parse(const struct flag *flag, char *word)
{
	const char *choice = word_find(flag->value, word);

	if (!choice)
		return fail(EINVAL, "'%s' is not one of %s", word, flag->value);
	for (; *word; word++)
		*word = *choice++;
	return 0;
}

static int pid_parse(const char *text, pid_t *pid)
{
	char *end;
	long value = strtol(text, &end, 10);

	if (*end || value <= 0 || value > INT_MAX)
		return fail(EINVAL, "'%s' is not one process ID", text);
	*pid = value;
	return 0;
}

static int path_expand(const char *pattern, char **path)
{
	char host[HOST_NAME_MAX + 1] = "";
	FILE *stream;
	size_t size;

	free(*path);
	*path = NULL;
	if (!strcmp(pattern, "-") || destination_descriptor(pattern) == STDOUT_FILENO)
		return 0;
	stream = open_memstream(path, &size);
	if (!stream)
		return fail_no_memory();
	gethostname(host, sizeof(host) - 1);
	for (; *pattern; pattern++) {
		if (pattern[0] == '%' && pattern[1] == 'h')
			fputs(host, stream);
		else
			fputc(*pattern, stream);
		if (pattern[0] == '%' && (pattern[1] == 'h' || pattern[1] == '%'))
			pattern++;
	}
	return ferror(stream) | fclose(stream) ? fail_no_memory() : 0;
}

static int time_parse(const struct flag *flag, const char *text, u64 *ns)
{
	int ret = time_read(text, flag->kind == INTERVAL ? NSEC_PER_MSEC : 0, ns);

	if (!ret && !*ns && flag->kind != INSTANT)
		return fail(EINVAL, "give a time above zero");
	return ret;
}

static int flag_apply(struct options *options, const struct flag *flag, char *value)
{
	void *field = (char *)options + flag->offset;

	switch (flag->kind) {
	case SWITCH:
		*(bool *)field = true;
		return 0;
	case TEXT:
		*(const char **)field = value;
		return 0;
	case EVENTS:
		options->events[options->nr_events++] = value;
		return 0;
	case METRICS:
		options->metrics[options->run.nr_metric_lists++] = value;
		return 0;
	case WORD:
		*(const char **)field = value;
		return word_parse(flag, value);
	case PID:
		return pid_parse(value, field);
	case PATH:
		options->output_given = true;
		return path_expand(value, &options->output);
	default:
		return time_parse(flag, value, field);
	}
}

static void flag_spell(const struct flag *flag, char name[32])
{
	if (flag->letter)
		snprintf(name, 32, "-%c", flag->letter);
	else
		snprintf(name, 32, "--%s", flag->name);
}

static int rerun_add(struct options *options, char *const *words)
{
	char *old = options->rerun, *more = pmuring_shell_join(words);

	if (!more || asprintf(&options->rerun, "%s %s", old ?: "pmuring", more) < 0)
		options->rerun = NULL;
	free(more);
	free(old);
	return options->rerun ? 0 : fail_no_memory();
}

/* @earlier is the value that the flag was last given, or NULL. */
static int flag_take(struct options *options, const struct flag *flag, char *value,
		     const char *earlier)
{
	char name[32];

	flag_spell(flag, name);
	if (flag->kind != SWITCH && !*value)
		return fail(EINVAL, "%s: the %s is empty", name,
			    flag->kind == PATH ? "name" : "value");
	if (flag_apply(options, flag, value))
		return fail(EINVAL, "%s: %s", name, failure_text());
	if (flag->kind == EVENTS || flag->kind == METRICS)
		return 0;
	if (flag->kind != SWITCH && earlier && strcmp(earlier, value) != 0)
		return fail(EINVAL, "%s is given twice, as '%s' and as '%s': it takes one value",
			    name, earlier, value);
	if (flag->kind == PATH || flag->offset == AT(run.uncore_cpus))
		return 0;
	return rerun_add(options, (char *[]){ name, flag->value ? value : NULL, NULL });
}

static int flag_refuse(const struct subcommand *subcommand, int code, const char *word)
{
	const struct flag *flag = flag_find(subcommand->takes, optopt);
	char name[32];

	if (flag) {
		flag_spell(flag, name);
		if (code == ':')
			return fail(EINVAL, "%s needs a value: %s", name, flag->value);
		return fail(EINVAL, "--%s takes no value", flag->name);
	}
	if (optopt)
		snprintf(name, sizeof(name), "-%c", optopt);
	else
		snprintf(name, sizeof(name), "%.*s", (int)strcspn(word, "="), word);
	for (unsigned int i = 0; i < ARRAY_SIZE(perf_flags); i++)
		if (!strcmp(name, perf_flags[i][0]) && !strcmp(subcommand->name, "stat"))
			return fail(EINVAL, "%s is perf's spelling: use %s", name,
				    perf_flags[i][1]);
	return fail(EINVAL, "%s has no option %s: see 'pmuring %s --help'", subcommand->name, name,
		    subcommand->name);
}

static int flags_parse(struct options *options, const struct subcommand *subcommand, int argc,
		       char **argv)
{
	struct option names[ARRAY_SIZE(flags) + 2] = { { "help", no_argument, NULL, 'h' } };
	char letters[2 * ARRAY_SIZE(flags) + 4] = "";
	const char *values[ARRAY_SIZE(flags)] = {};
	struct option *name = names + 1;
	int code, ret = 0;

	/* The flags after a command's name are the command's. */
	char *letter = stpcpy(letters, subcommand->takes & OPTIONS_SAMPLING ? "+:h" : ":h");

	for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++) {
		if (!(flag->sets & subcommand->takes))
			continue;
		*name++ = (struct option){ flag->name, !!flag->value, NULL, flag_code(flag) };
		if (flag->letter)
			letter += sprintf(letter, "%c%s", flag->letter, flag->value ? ":" : "");
	}
	while (!ret && (code = getopt_long(argc, argv, letters, names, NULL)) != -1) {
		const struct flag *flag = flag_find(subcommand->takes, code);

		if (code == 'h') {
			help_print(subcommand);
			return 1;
		}
		if (!flag)
			return flag_refuse(subcommand, code, argv[optind - 1]);
		ret = flag_take(options, flag, optarg, values[flag - flags]);
		values[flag - flags] = optarg;
	}
	return ret;
}

int options_parse(struct options *options, const struct subcommand *subcommand, int argc,
		  char **argv)
{
	int ret;

	*options = (struct options){
		.run.notice = note_from_library,
		.events = calloc(argc, sizeof(*options->events)),
		.metrics = calloc(argc, sizeof(*options->metrics)),
	};
	if (!options->events || !options->metrics)
		return fail_no_memory();
	options->run.metric_lists = options->metrics;
	ret = rerun_add(options, (char *[]){ (char *)subcommand->name, NULL });
	ret = ret ?: flags_parse(options, subcommand, argc, argv);
	if (ret)
		return ret;

	options->args = argv + optind;
	options->nr_args = argc - optind;
	options->on_stderr = (subcommand->takes & OPTIONS_SAMPLING) && options->nr_args &&
			     !options->output_given && !options->format;
	options->format = options->format ?: extension_format(options->output);
	ret = options_check(options, subcommand);
	if (options->no_aggr)
		options->run.per = "cpu";
	return ret;
}

void options_free(struct options *options)
{
	free(options->events);
	free(options->metrics);
	free(options->output);
	free(options->rerun);
}
