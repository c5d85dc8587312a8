// SPDX-License-Identifier: GPL-2.0
/*
 * A vendor's list: the first byte picks the CPU and the layout, and the rest is a JSON
 * file. If it begins with a line that ends in "!", that line joins the mapfile.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "events/names.h"
#include "events/resolve.h"

#define MAX_NAMES 16

static const char *const models[] = {
	"GenuineIntel-6-2D", "GenuineIntel-6-55", "GenuineIntel-6-66", "GenuineIntel-6-8F",
	"GenuineIntel-6-BD", "GenuineIntel-6-3F", "GenuineIntel-6-5E", "AuthenticAMD-25-11",
};

static const char *const mapfiles[] = { ".*,V1,/a/list.json,core\n", ".*,V1,/a/list.json,uncore\n",
					".*,v1,a,core\n",
					".*,V1,/a/list.json,hybridcore,0x40,1,Core\n" };

static char folder[32];

static const char *path_of(const char *name)
{
	static char path[sizeof(folder) + 16];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	return path;
}

static void folder_remove(void)
{
	unlink(path_of("a/list.json"));
	unlink(path_of("mapfile.csv"));
	rmdir(path_of("a"));
	rmdir(folder);
}

static void files_write(unsigned int layout, const uint8_t *data, size_t size)
{
	const uint8_t *end = memmem(data, size, "!\n", 2);
	FILE *stream;

	if (!*folder) {
		snprintf(folder, sizeof(folder), "/tmp/pmuring-fuzz-XXXXXX");
		if (!mkdtemp(folder) || mkdir(path_of("a"), 0700))
			abort();
		atexit(folder_remove);
	}
	stream = fopen(path_of("mapfile.csv"), "w");
	/* With "..", a row would lead to files that are not the fuzzer's. */
	if (end && !memmem(data, end - data, "..", 2)) {
		fwrite(data, 1, end - data, stream);
		fputc('\n', stream);
		size -= end + 2 - data;
		data = end + 2;
	}
	fputs(mapfiles[layout], stream);
	fclose(stream);
	stream = fopen(path_of("a/list.json"), "w");
	fwrite(data, 1, size, stream);
	fclose(stream);
}

struct walk {
	struct pmr_resolver *resolver;
	unsigned int count;
};

static int name_resolve(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	struct pmuring_event parts[PMR_MAX_PARTS];
	struct walk *walk = context;
	struct pmr_resolved resolved;

	/* Suggestions, which an unknown name would ask for, are the other target's job. */
	if (pmr_name_encode(walk->resolver, name, parts, error) > 0 && !strpbrk(name->name, "/: "))
		pmr_event_resolve(walk->resolver, name->name, &resolved, error);
	return ++walk->count == MAX_NAMES;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pmr_error error = {};
	struct pmr_machine machine;
	struct walk walk = {};

	if (!size)
		return 0;
	files_write(data[0] / ARRAY_SIZE(models) % ARRAY_SIZE(mapfiles), data + 1, size - 1);
	if (pmr_machine_for_model(&machine, models[data[0] % ARRAY_SIZE(models)], &error) ||
	    pmr_resolver_new(&walk.resolver, &machine, NULL, folder, &error))
		abort();
	pmr_names_walk(&(struct pmr_walk){ walk.resolver, NULL, name_resolve, &walk, &error },
		       PMR_ORIGIN_LIST);
	pmr_resolver_free(walk.resolver);
	pmr_machine_free(&machine);
	return 0;
}
