// SPDX-License-Identifier: MIT
/* This file reads one JSON file of a vendor's list, and the keys of its entries. */
#include <json-c/json.h>
#include <stdlib.h>

#include "fields.h"
#include "list_file.h"
#include "syntax.h"
#include "text_file.h"

#define MAX_FILE (32 << 20)
#define MAX_DEPTH 16
#define MAX_NUMBER 128

const char *pmr_entry_text(const struct pmr_entry *entry, const char *key)
{
	struct json_object *value = entry ? json_object_object_get(entry->object, key) : NULL;
	const char *text;

	/* The vendors write numbers as strings, but a list made by a script may not. */
	if (!json_object_is_type(value, json_type_string) &&
	    !json_object_is_type(value, json_type_int))
		return value ? "?" : "";
	text = json_object_get_string(value);
	if (!text || !strcasecmp(text, "na") || !strcasecmp(text, "null"))
		return "";
	return text;
}

/* Reads the number before the first comma of @text. */
static bool first_number(const char *text, u64 *value)
{
	size_t length = strcspn(text, ",");
	char first[MAX_NUMBER];

	if (length >= sizeof(first))
		return false;
	memcpy(first, text, length);
	first[length] = '\0';
	return pmr_number_parse(pmr_trim(first), value);
}

u64 pmr_entry_number(struct pmr_entry *entry, const char *key)
{
	const char *text = pmr_entry_text(entry, key);
	u64 value = 0;

	if (!*text || first_number(text, &value))
		return value;
	entry->bad_key = entry->bad_key ?: key;
	return 0;
}

u64 pmr_entry_counters(const struct pmr_entry *entry, const char *key)
{
	const char *text = pmr_entry_text(entry, key);
	u64 counters = 0, number;

	for (;; text++) {
		if (!first_number(text, &number) || number >= PMURING_FIXED)
			return 0;
		counters |= BIT_ULL(number);
		text = strchr(text, ',');
		if (!text)
			return counters;
	}
}

int pmr_entry_fields(struct pmr_entry *entry, const struct pmr_key_field *pairs,
		     const struct pmr_rules *rules, struct pmuring_event *event,
		     struct pmr_error *error)
{
	int err = 0;

	for (; !err && pairs->key; pairs++) {
		u64 value = pmr_entry_number(entry, pairs->key);
		const char *field = pairs->field;

		if (!value)
			continue;
		/* From Alder Lake on, perf calls this field of a client's uncore threshold. */
		if (!strcmp(field, "cmask") && !pmr_field_find(rules, field))
			field = "threshold";
		err = pmr_field_set(rules, event, field, value, error);
	}
	return err;
}

static int entries_collect(struct pmr_list_file *file, struct pmr_error *error)
{
	struct json_object *events = file->root;
	size_t count;

	if (json_object_is_type(events, json_type_object))
		events = json_object_object_get(events, "Events");
	if (!json_object_is_type(events, json_type_array)) {
		/* perf keeps other tables among its events. */
		if (file->from_perf)
			return 0;
		return pmr_fail(error, EINVAL, "%s holds no array of events: get a fresh copy",
				file->path);
	}

	count = json_object_array_length(events);
	file->entries = calloc(count + 1, sizeof(*file->entries));
	if (!file->entries)
		return pmr_no_memory(error);
	for (size_t i = 0; i < count; i++) {
		struct pmr_entry entry = { .file = file,
					   .object = json_object_array_get_idx(events, i) };

		entry.name = pmr_entry_text(&entry, "EventName");
		entry.unit = pmr_entry_text(&entry, "Unit");
		if (*entry.name)
			file->entries[file->nr_entries++] = entry;
	}
	return 0;
}

static unsigned int line_of(const char *text, size_t offset)
{
	unsigned int line = 1;

	for (size_t i = 0; i < offset && text[i]; i++)
		line += text[i] == '\n';
	return line;
}

static int text_parse(struct pmr_list_file *file, const char *text, struct pmr_error *error)
{
	struct json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
	enum json_tokener_error fault;
	size_t end;
	int err;

	if (!tokener)
		return pmr_no_memory(error);
	file->root = json_tokener_parse_ex(tokener, text, (int)strlen(text) + 1);
	fault = json_tokener_get_error(tokener);
	end = json_tokener_get_parse_end(tokener);
	json_tokener_free(tokener);

	if (file->root)
		err = entries_collect(file, error);
	else
		err = pmr_fail(error, EINVAL,
			       "%s, line %u, is no event list (%s): get a fresh copy", file->path,
			       line_of(text, end), fault ? json_tokener_error_desc(fault) : "null");
	if (err) {
		json_object_put(file->root);
		file->root = NULL;
	}
	return err;
}

/* Looks for @name among the strings of a JSON text, in a twentieth of the time of parsing. */
static bool text_has_name(const char *text, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = text; (at = strcasestr(at, name)); at++)
		if (at > text && at[-1] == '"' && at[length] == '"')
			return true;
	return false;
}

int pmr_list_file_load(struct pmr_list_file *file, const char *wanted, struct pmr_error *error)
{
	int err;

	if (file->root)
		return 0;
	if (!file->text) {
		err = pmr_text_read(file->path, MAX_FILE, &file->text, error);
		if (err)
			return err;
	}
	if (wanted && (!*wanted || !text_has_name(file->text, wanted)))
		return 0;
	err = text_parse(file, file->text, error);
	free(file->text);
	file->text = NULL;
	return err;
}

void pmr_list_file_free(struct pmr_list_file *file)
{
	json_object_put(file->root);
	free(file->entries);
	free(file->text);
}
