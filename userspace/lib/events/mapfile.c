// SPDX-License-Identifier: MIT
/* This file finds a mapfile, and reads from it which files of a vendor's list are a model's. */
#include <dirent.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "mapfile.h"
#include "syntax.h"
#include "text_file.h"

#define HEADER "Family-model,Version,Filename,EventType"
#define MAX_MAPFILE (1 << 20)
#define MAX_PATTERN 128
#define MAX_REPEATS 4

enum {
	PATTERN,
	VERSION,
	FILENAME,
	EVENT_TYPE,
	CORE_TYPE,
	NATIVE_ID,
	ROLE,
	NR_COLUMNS
};

/* Puts the folder that holds the mapfile into @found. */
static bool mapfile_locate(const char *folder, char found[PATH_MAX])
{
	static const char *const places[] = {
		"", "/x86", "/arch/x86", "/pmu-events/arch/x86", "/tools/perf/pmu-events/arch/x86",
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(places); i++) {
		if (snprintf(found, PATH_MAX, "%s%s/mapfile.csv", folder, places[i]) >= PATH_MAX ||
		    access(found, F_OK))
			continue;
		*strrchr(found, '/') = '\0';
		return true;
	}
	return false;
}

int pmr_vendor_check(const char *folder, struct pmr_error *error)
{
	char found[PATH_MAX];

	if (mapfile_locate(folder, found))
		return 0;
	if (access(folder, R_OK))
		return pmr_fail(error, EINVAL, "cannot read the event lists in %s: %m", folder);
	return pmr_fail(
		error, EINVAL,
		"%s has no mapfile.csv: name the top of an intel/perfmon checkout, or perf's pmu-events folder",
		folder);
}

/* Counted and stacked repeats can make regcomp() take hours, and no mapfile needs them. */
static bool pattern_is_simple(const char *pattern)
{
	unsigned int repeats = 0;

	for (const char *c = pattern; *c; c++)
		repeats += !!strchr("*+?", *c);
	return strlen(pattern) <= MAX_PATTERN && repeats <= MAX_REPEATS &&
	       !strpbrk(pattern, "{\\^$");
}

/* A pattern may speak of the stepping or leave it out. */
static bool pattern_matches(const char *pattern, const struct pmr_model *model)
{
	char id[PMR_MODEL_ID_SIZE], short_id[PMR_MODEL_ID_SIZE], whole[MAX_PATTERN + 8];
	regex_t regex;
	bool matches;

	strcpy(short_id, pmr_model_id(model, id));
	*strrchr(short_id, '-') = '\0';
	if (!strpbrk(pattern, "[(.*+?|"))
		return !strcasecmp(pattern, id) || !strcasecmp(pattern, short_id);
	if (!pattern_is_simple(pattern))
		return false;
	snprintf(whole, sizeof(whole), "^(%s)$", pattern);
	if (regcomp(&regex, whole, REG_EXTENDED | REG_ICASE | REG_NOSUB))
		return false;
	matches = !regexec(&regex, id, 0, NULL, 0) || !regexec(&regex, short_id, 0, NULL, 0);
	regfree(&regex);
	return matches;
}

static int file_add(struct pmr_vendor_list *list, const char *folder, const char *name,
		    struct pmr_list_file file, struct pmr_error *error)
{
	if (list->nr_files == PMR_MAX_LIST_FILES)
		return pmr_fail(error, E2BIG, "%s gives one model more than the limit of %d files",
				folder, PMR_MAX_LIST_FILES);
	if (asprintf(&file.path, "%s/%s", folder, name + strspn(name, "/")) < 0)
		return pmr_no_memory(error);
	list->files[list->nr_files++] = file;
	return 0;
}

static int perfmon_row_add(struct pmr_vendor_list *list, const char *folder, char *const *row,
			   struct pmr_error *error)
{
	struct pmr_list_file file = {};

	if (!strncasecmp(row[EVENT_TYPE], "uncore", 6)) {
		file.uncore = true;
		file.experimental = strcasestr(row[EVENT_TYPE], "experimental");
	} else if (!strcasecmp(row[EVENT_TYPE], "hybridcore")) {
		if (!strcasecmp(row[ROLE], "Core"))
			file.role = "cpu_core";
		else if (!strcasecmp(row[ROLE], "Atom"))
			file.role = "cpu_atom";
		else if (!strcasecmp(row[ROLE], "LowPower_Atom"))
			file.role = "cpu_lowpower";
		else
			return 0;
	} else if (strcasecmp(row[EVENT_TYPE], "core") != 0) {
		return 0;
	}
	return file_add(list, folder, row[FILENAME], file, error);
}

static int is_event_file(const struct dirent *entry)
{
	const char *extension = strrchr(entry->d_name, '.');

	return entry->d_name[0] != '.' && extension && !strcmp(extension, ".json") &&
	       !strstr(entry->d_name, "metric");
}

static int perf_row_add(struct pmr_vendor_list *list, const char *top, char *const *row,
			struct pmr_error *error)
{
	struct dirent **entries;
	char folder[PATH_MAX];
	int count, err = 0;

	snprintf(folder, sizeof(folder), "%.2000s/%.2000s", top, row[FILENAME]);
	count = scandir(folder, &entries, is_event_file, alphasort);
	if (count < 0)
		return pmr_fail(error, EIO, "cannot read %s, which mapfile.csv names: %m", folder);
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;
		struct pmr_list_file file = { .from_perf = true,
					      .uncore = !strncmp(name, "uncore", 6) };

		err = err ?: file_add(list, folder, name, file, error);
		free(entries[i]);
	}
	free(entries);
	return err;
}

static void row_split(char *line, char *row[NR_COLUMNS])
{
	for (unsigned int i = 0; i < NR_COLUMNS; i++) {
		char *cell = line ? pmr_trim(strsep(&line, ",")) : "";
		size_t length = strlen(cell);

		if (length >= 2 && cell[0] == '"' && cell[length - 1] == '"') {
			cell[length - 1] = '\0';
			cell++;
		}
		row[i] = cell;
	}
}

static int mapfile_read(struct pmr_vendor_list *list, const char *folder,
			const struct pmr_model *model, struct pmr_error *error)
{
	char path[PATH_MAX + 16], *text, *rest, *line;
	bool odd;
	int err;

	snprintf(path, sizeof(path), "%s/mapfile.csv", folder);
	err = pmr_text_read(path, MAX_MAPFILE, &text, error);
	odd = !err && *text && !strcasestr(text, HEADER);
	for (rest = text; !err && (line = strsep(&rest, "\r\n"));) {
		char *row[NR_COLUMNS];

		row_split(line, row);
		if (!*row[FILENAME] || !pattern_matches(row[PATTERN], model))
			continue;
		/* Intel gives a row to each file. perf names a folder, and its first match wins. */
		if (!strchr(row[FILENAME], '.')) {
			err = perf_row_add(list, folder, row, error);
			break;
		}
		err = perfmon_row_add(list, folder, row, error);
	}
	free(text);
	/* A file with other columns would pass for a list that does not know the model. */
	if (!err && odd && !list->nr_files)
		return pmr_fail(error, EINVAL, "%s lacks the columns " HEADER ": get a fresh copy",
				path);
	return err;
}

static int folder_try(struct pmr_vendor_list *list, const char *folder,
		      const struct pmr_model *model, struct pmr_error *error)
{
	char found[PATH_MAX];
	int err;

	if (list->folder || !mapfile_locate(folder, found))
		return 0;
	err = mapfile_read(list, found, model, error);
	if (err || !list->nr_files)
		return err;
	list->folder = strdup(found);
	return list->folder ? 0 : pmr_no_memory(error);
}

int pmr_vendor_find(struct pmr_vendor_list *list, const char *folder, const struct pmr_model *model,
		    struct pmr_error *error)
{
	static const char *const checkouts[] = { "perfmon", "pmu-events", "linux" };
	const char *data = secure_getenv("XDG_DATA_HOME") ?: "";
	const char *const homes[][2] = {
		{ *data ? data : secure_getenv("HOME"),
		  *data ? "/pmuring" : "/.local/share/pmuring" },
		{ PMR_LIST_HOME, "" },
		{ "/usr/share/pmuring", "" },
	};
	int err = folder ? folder_try(list, folder, model, error) : 0;
	char place[PATH_MAX];

	for (unsigned int i = 0; !folder && i < ARRAY_SIZE(homes); i++) {
		for (unsigned int j = 0; !err && homes[i][0] && j < ARRAY_SIZE(checkouts); j++) {
			snprintf(place, sizeof(place), "%s%s/%s", homes[i][0], homes[i][1],
				 checkouts[j]);
			err = folder_try(list, place, model, error);
		}
	}
	if (err)
		pmr_vendor_free(list);
	return err;
}

void pmr_vendor_free(struct pmr_vendor_list *list)
{
	while (list->nr_files) {
		struct pmr_list_file *file = &list->files[--list->nr_files];

		pmr_list_file_free(file);
		free(file->path);
	}
	free(list->folder);
	list->folder = NULL;
}
