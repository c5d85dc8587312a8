// SPDX-License-Identifier: MIT
/*
 * This file knows the extensions of files' names. Only one that is listed here promises anything.
 * Names such as run.1, tmp.Xa3bQ and node1.example.org are as good as one with no dot.
 */
#include <stdio.h>

#include "extension.h"
#include "word.h"

static const struct kind {
	const char *extensions; /* They have | between them. */
	unsigned int writers; /* The subcommands that take these OPTIONS_* write it. */
	const char *format;
	const char *advice; /* The other subcommands say this. */
} kinds[] = {
	{ "csv", OPTIONS_OUTPUT, "csv" },
	{ "jsonl|ndjson", OPTIONS_OUTPUT, "jsonl" },
	{ "json", OPTIONS_OUTPUT, "perfetto" },
	{ "txt", OPTIONS_OUTPUT | OPTIONS_PLOT, "table" },
	{ "pmr|pmu", OPTIONS_RECORD, .advice = "'pmuring record' makes a capture" },
	{ "png|svg", OPTIONS_PLOT, .advice = "'pmuring plot' draws a capture" },
	{ "7z|br|bz2|gz|lz|lz4|lzma|lzo|sz|tar|tgz|xz|z|zip|zst|zstd",
	  .advice = "pipe '-o -' into the program that does" },
	{ "arrow|avro|bson|cbor|db|dta|duckdb|feather|h5|hdf|hdf5|ipc|mat|msgpack|nc|npy|npz|ods|orc|parq|parquet|pb|pickle|pkl|pq|rdata|rds|root|sav|sql|sqlite|sqlite3|tab|tsv|xls|xlsb|xlsm|xlsx" },
	{ "doc|docx|htm|html|ini|ipynb|md|odt|om|prom|rst|rtf|tex|toml|xml|yaml|yml" },
	{ "bmp|eps|gif|jpeg|jpg|pdf|ps|svgz|tif|tiff|webp" },
	{ "ctf|etl|folded|otf2|pcap|perfetto|perfetto-trace|pftrace|pprof|proto|prv" },
};

/* Returns its dot, or the end of @path. A name that only begins with a dot has no extension. */
static const char *extension_of(const char *path)
{
	const char *name = basename(path), *dot = strrchr(name, '.');

	return dot && dot != name ? dot : strchr(name, '\0');
}

char *extension_number(const char *path, unsigned int number)
{
	const char *dot = extension_of(path);
	char *name;

	return asprintf(&name, "%.*s.%u%s", (int)(dot - path), path, number, dot) < 0 ? NULL : name;
}

static const struct kind *kind_of(const char *path)
{
	const char *dot = extension_of(path ?: "");

	for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++)
		if (*dot && word_find(kind->extensions, dot + 1))
			return kind;
	return NULL;
}

const char *extension_format(const char *path)
{
	const struct kind *kind = kind_of(path);

	return kind && kind->format ? kind->format : "table";
}

static const char *own_extensions(const struct subcommand *subcommand)
{
	if (subcommand->takes & OPTIONS_PLOT)
		return "end the name in .png, .svg or .txt";
	if (subcommand->takes & OPTIONS_RECORD)
		return "end the name in .pmr, and let 'pmuring report' convert the capture";
	return "end the name in .csv, .jsonl, .json for Perfetto, or .txt for a table";
}

int extension_check(const char *path, const struct subcommand *subcommand)
{
	const struct kind *kind = kind_of(path);

	if (!path || (kind && (kind->writers & subcommand->takes)))
		return 0;
	/* The other subcommands have a format of their own to fall back on. */
	if (!kind && !(subcommand->takes & OPTIONS_PLOT))
		return 0;
	/* Opening the output gives the weightier reason: a capture would be lost. */
	if (!(subcommand->takes & OPTIONS_RECORD) && pmuring_is_capture(path))
		return 0;
	if (!kind)
		return fail(EINVAL, "%s names no kind of picture: %s", path,
			    own_extensions(subcommand));
	return fail(EINVAL, "%s promises a format that %s does not write: %s", path,
		    subcommand->name, kind->advice ?: own_extensions(subcommand));
}
