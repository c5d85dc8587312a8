// SPDX-License-Identifier: MIT
/* This file lists the subcommands, and runs the one that the command line names. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "destination.h"
#include "flags.h"

static const struct subcommand subcommands[] = {
	{ "stat", cmd_stat,
	  OPTIONS_SAMPLING | OPTIONS_METRICS | OPTIONS_NAMES | OPTIONS_FILE | OPTIONS_OUTPUT, 0,
	  ARGS_ANY, "[OPTIONS] [-- COMMAND...]",
	  "sample a command, a process or CPUs, and print rows",
	  "  pmuring stat -- ./workload\n"
	  "  pmuring stat -a --per socket -M membw,watts --duration 10s\n"
	  "  pmuring stat -C 2 --pin -I 100us -e cycles,cycles:k -o run.csv -- ./workload\n" },
	{ "record", cmd_record,
	  OPTIONS_SAMPLING | OPTIONS_METRICS | OPTIONS_NAMES | OPTIONS_FILE | OPTIONS_RECORD, 0,
	  ARGS_ANY, "[OPTIONS] -o FILE [-- COMMAND...]", "sample into a capture, at the least cost",
	  "  pmuring record -I 100us -e cycles,instructions -o run.pmr -- ./workload\n"
	  "  pmuring record -a -I 10us --keep-last 50ms -o stall.pmr\n" },
	{ "report", cmd_report, OPTIONS_METRICS | OPTIONS_FILE | OPTIONS_OUTPUT | OPTIONS_RANGE, 1,
	  1, "FILE [OPTIONS]", "print a capture's rows, with no need for root or the module",
	  "  pmuring report run.pmr --every 10ms --per socket -M ipc\n"
	  "  pmuring report run.pmr --from 2s --to 3s -o run.csv\n" },
	{ "plot", cmd_plot, OPTIONS_METRICS | OPTIONS_FILE | OPTIONS_PLOT | OPTIONS_RANGE, 1, 1,
	  "FILE [OPTIONS]", "draw a capture's rates over time, as PNG, as SVG or in the terminal",
	  "  pmuring plot run.pmr -o run.png\n"
	  "  pmuring plot run.pmr -A -e cycles --from 2s --to 2.1s\n" },
	{ "list", cmd_list, OPTIONS_NAMES | OPTIONS_LIST, 0, 1, "[PATTERN] [OPTIONS]",
	  "search the names and descriptions of events and metrics",
	  "  pmuring list l3_miss\n"
	  "  pmuring list 'UNC_P_*' --cpu-model GenuineIntel-6-2D\n"
	  "  pmuring list --metrics\n" },
	{ "explain", cmd_explain, OPTIONS_NAMES, 1, ARGS_ANY, "EVENT... [OPTIONS]",
	  "show an event's register values, with no need for root, the module or such a CPU",
	  "  pmuring explain mem_load_retired.l3_miss:u --cpu-model GenuineIntel-6-5E\n"
	  "  pmuring explain 0x0043003c\n" },
	{ "doctor", cmd_doctor, OPTIONS_NAMES, 0, 0, "[OPTIONS]",
	  "show what this machine can count, and how to mend what it cannot" },
	{},
};

static void usage_print(FILE *stream)
{
	fputs("Usage: pmuring SUBCOMMAND [OPTIONS]\n\n"
	      "Read x86 performance counters on an exact time grid.\n\n",
	      stream);
	for (const struct subcommand *subcommand = subcommands; subcommand->name; subcommand++)
		fprintf(stream, "  %-9s%s\n", subcommand->name, subcommand->summary);
	fputs("\n'pmuring SUBCOMMAND --help' shows its options, and 'pmuring --version' the release.\n",
	      stream);
}

static int subcommand_start(const struct subcommand *subcommand, const struct options *options)
{
	if ((subcommand->takes & OPTIONS_FILE) && !options->on_stderr &&
	    destination_check(options->output))
		return failure_print();
	return subcommand->run(options);
}

static int subcommand_run(const char *name, int argc, char **argv)
{
	const struct subcommand *subcommand = subcommands;
	struct options options;
	int ret;

	while (subcommand->name && strcmp(subcommand->name, name) != 0)
		subcommand++;
	if (!subcommand->name) {
		fprintf(stderr, "pmuring: '%s' is no subcommand: see 'pmuring --help'\n", name);
		return EXIT_USAGE;
	}
	ret = options_parse(&options, subcommand, argc, argv);
	if (ret < 0) {
		failure_print();
		ret = EXIT_USAGE;
	} else {
		ret = ret ? 0 : subcommand_start(subcommand, &options);
	}
	options_free(&options);
	return ret;
}

static int dispatch(int argc, char **argv)
{
	if (argc < 2) {
		usage_print(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("pmuring " PMURING_VERSION);
		return 0;
	}
	if (strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0 &&
	    strcmp(argv[1], "help") != 0)
		return subcommand_run(argv[1], argc - 1, argv + 1);
	if (argc > 2)
		return subcommand_run(argv[2], 2, (char *[]){ argv[2], "--help", NULL });
	usage_print(stdout);
	return 0;
}

/*
 * The next file to be opened would take a closed one's number, and with it the notes or the rows.
 * Its stand-in can be neither read nor written, except that notes are thrown away. It closes on
 * exec, so a command finds the descriptors as they were given.
 */
static void standard_descriptors_fill(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (descriptor_is_inherited(fd))
			continue;
		if (fd != STDERR_FILENO || open("/dev/null", O_WRONLY | O_CLOEXEC) < 0)
			open("/", O_PATH | O_CLOEXEC);
	}
}

int main(int argc, char **argv)
{
	int status;

	standard_descriptors_fill();
	status = dispatch(argc, argv);
	if ((fflush(stdout) || ferror(stdout)) && !status) {
		perror("pmuring: cannot write to standard output");
		return EXIT_REFUSED;
	}
	return status;
}
