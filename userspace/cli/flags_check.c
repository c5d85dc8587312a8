// SPDX-License-Identifier: MIT
/*
 * This file checks a command line as a whole. No option is ignored: one that cannot work is
 * refused.
 */
#include <unistd.h>

#include "destination.h"
#include "extension.h"
#include "flags_check.h"

static const char *sampling_conflict(const struct options *options)
{
	if (options->run.pid && (options->all_cpus || options->run.cpus))
		return "-p counts a process wherever it runs: leave out -a and -C";
	if (options->all_cpus && options->run.cpus)
		return "-a counts every CPU, and -C only those that it lists: leave one out";
	if (options->pin && !(options->run.cpus && options->nr_args))
		return "--pin confines a command to -C: give both, as in -C 2 --pin -- ./app";
	if (options->regions && !options->nr_args)
		return "--regions needs a command that sets markers: add -- COMMAND";
	if (options->regions && options->run.pid)
		return "--regions counts the command that sets the markers: leave out -p";
	if (options->run.keep_last_ns && options->output_given &&
	    destination_is_stream(options->output))
		return "--keep-last writes a file for each window: give -o a file's name";
	return NULL;
}

static const char *regions_conflict(const struct options *options)
{
	if (options->run.per || options->no_aggr)
		return "--regions sums each region over all CPUs: leave out --per and -A";
	if (options->total)
		return "--regions already sums each region over the whole run: leave out --total";
	if (options->run.every_ns)
		return "--regions gives one line for each region: leave out --every, or choose a stretch with --from and --to";
	if (options->clock)
		return "--regions gives lengths of time, which are on no clock: leave out --clock";
	if (!strcmp(options->format, "perfetto"))
		return "a Perfetto trace always has both the rows and each call of a region: leave out --regions";
	return NULL;
}

static const char *rows_conflict(const struct options *options)
{
	if (options->no_aggr && options->run.per && strcmp(options->run.per, "cpu") != 0)
		return "-A is --per cpu, and a row has one scope: leave out -A or --per";
	if (options->total && options->run.every_ns)
		return "--total gives one row for the whole run: leave out --total or --every";
	if (options->run.to_ns && options->run.to_ns <= options->run.from_ns)
		return "--to must come after --from";
	return options->regions ? regions_conflict(options) : NULL;
}

/*
 * A note spoils a capture wherever it lands. Text can take turns with the notes, unless its file
 * is opened a second time: then each overwrites the other.
 */
static bool notes_would_spoil(const struct options *options, const struct subcommand *subcommand)
{
	return options->output_given && destination_shares(options->output, STDERR_FILENO) &&
	       ((subcommand->takes & OPTIONS_RECORD) || !destination_is_stream(options->output));
}

int options_check(const struct options *options, const struct subcommand *subcommand)
{
	const char *conflict = NULL;

	if (options->nr_args < subcommand->min_args)
		return fail(EINVAL, "an argument is missing: pmuring %s %s", subcommand->name,
			    subcommand->usage);
	if (options->nr_args > subcommand->max_args)
		return fail(EINVAL, "'%s' is one argument too many: pmuring %s %s",
			    options->args[subcommand->max_args], subcommand->name,
			    subcommand->usage);
	if (subcommand->takes & OPTIONS_SAMPLING)
		conflict = sampling_conflict(options);
	conflict = conflict ?: rows_conflict(options);
	if (conflict)
		return fail(EINVAL, "%s", conflict);
	if (notes_would_spoil(options, subcommand))
		return fail(
			EINVAL,
			"%s is also standard error, and the notes would spoil the data: send one of them elsewhere",
			options->output ?: "standard output");
	return extension_check(options->output, subcommand);
}
