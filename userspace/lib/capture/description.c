// SPDX-License-Identifier: MIT
/*
 * This file writes a run's description as JSON and reads it back. Tables name the fields, so the
 * structures are free to change. A field that is left out is zero or empty, and one that is not
 * known is passed over.
 */
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "description.h"
#include "layout.h"

#define MAX_DEPTH 16

enum field_kind {
	FIELD_NUMBER,
	FIELD_OPTIONAL, /* This is a number that is left out when it is zero. */
	/*
	 * This is a string such as "0x1f", which reads better and keeps all 64 bits in tools that
	 * use doubles.
	 */
	FIELD_BITS,
	FIELD_TEXT, /* The member is a pointer to a string. */
	FIELD_CHARS, /* The member is an array of characters. */
	FIELD_LIST, /* The member points to structures, and an unsigned int counts them. */
	FIELD_PARALLEL, /* This is a list whose count an earlier list has set. */
};

/* Tables end with a zeroed entry. */
struct field {
	const char *key;
	enum field_kind kind;
	size_t offset;
	size_t size; /* This is the size of the member, or of a list's element. */
	size_t count_offset;
	const struct field *element;
};

#define MEMBER(member) (((TYPE *)0)->member)
#define FIELD(kind, key, member)                                                  \
	{                                                                         \
		key, FIELD_##kind, offsetof(TYPE, member), sizeof(MEMBER(member)) \
	}
#define LIST(kind, key, member, count, element)                                     \
	{                                                                           \
		key, FIELD_##kind, offsetof(TYPE, member), sizeof(*MEMBER(member)), \
			offsetof(TYPE, count), element                              \
	}

#define TYPE struct pmuring_unit
static const struct field unit_fields[] = {
	FIELD(NUMBER, "index", index),
	FIELD(CHARS, "name", name),
	FIELD(BITS, "flags", flags),
	FIELD(NUMBER, "scope", scope),
	FIELD(NUMBER, "version", version),
	FIELD(BITS, "core_type", core_type),
	FIELD(NUMBER, "nr_boxes", nr_boxes),
	FIELD(NUMBER, "nr_failed", nr_failed),
	FIELD(NUMBER, "width", width),
	FIELD(NUMBER, "fixed_width", fixed_width),
	FIELD(NUMBER, "refresh_ns", refresh_ns),
	FIELD(BITS, "counters", counters),
	FIELD(BITS, "config_mask", config_mask),
	FIELD(BITS, "config1_mask", config1_mask),
	FIELD(BITS, "absent_events", absent_events),
	{},
};

#undef TYPE
#define TYPE struct pmuring_cpu
static const struct field cpu_fields[] = {
	FIELD(NUMBER, "cpu", cpu),
	FIELD(NUMBER, "online", online),
	FIELD(NUMBER, "unit", unit),
	FIELD(NUMBER, "thread", domain[PMURING_SCOPE_THREAD]),
	FIELD(NUMBER, "core", domain[PMURING_SCOPE_CORE]),
	FIELD(NUMBER, "l3", domain[PMURING_SCOPE_L3]),
	FIELD(NUMBER, "die", domain[PMURING_SCOPE_DIE]),
	FIELD(NUMBER, "socket", domain[PMURING_SCOPE_SOCKET]),
	FIELD(NUMBER, "core_id", core_id),
	FIELD(NUMBER, "node", node),
	{},
};

#undef TYPE
#define TYPE struct pmuring_box
static const struct field box_fields[] = {
	FIELD(NUMBER, "unit", unit),
	FIELD(NUMBER, "domain", domain),
	FIELD(NUMBER, "box", box),
	{},
};

#undef TYPE
#define TYPE struct pmr_column
static const struct field column_fields[] = {
	FIELD(TEXT, "name", name),
	FIELD(TEXT, "source", source),
	FIELD(NUMBER, "hidden", hidden),
	FIELD(NUMBER, "all_types", all_types),
	{},
};

#undef TYPE
#define TYPE struct pmuring_event
static const struct field event_fields[] = {
	FIELD(NUMBER, "unit", unit),	 FIELD(NUMBER, "box", box),
	FIELD(BITS, "flags", flags),	 FIELD(BITS, "config", config),
	FIELD(BITS, "config1", config1), FIELD(BITS, "counters", counters),
	FIELD(BITS, "preset", preset),	 {},
};

static const struct field event_column_fields[] = {
	{ "column", FIELD_NUMBER, 0, sizeof(u32) },
	{},
};

#undef TYPE
#define TYPE struct pmr_metric
static const struct field metric_fields[] = {
	FIELD(TEXT, "name", name),
	FIELD(TEXT, "formula", formula),
	FIELD(NUMBER, "unit", unit),
	{},
};

#undef TYPE
#define TYPE struct pmuring_slot
static const struct field slot_fields[] = {
	FIELD(NUMBER, "event", event),
	FIELD(NUMBER, "box", box),
	FIELD(NUMBER, "counter", counter),
	FIELD(NUMBER, "width", bits),
	FIELD(OPTIONAL, "kind", kind),
	FIELD(NUMBER, "scale_num", scale_num),
	FIELD(NUMBER, "scale_den", scale_den),
	FIELD(BITS, "select", select), /* It has the enable bit, as it was programmed. */
	{},
};

#undef TYPE
#define TYPE struct pmr_stream_desc
static const struct field stream_fields[] = {
	FIELD(NUMBER, "index", info.index),
	FIELD(NUMBER, "kind", info.kind),
	FIELD(NUMBER, "scope", info.scope),
	FIELD(NUMBER, "domain", info.domain),
	FIELD(NUMBER, "cpu", info.cpu),
	FIELD(NUMBER, "record_bytes", info.record_bytes),
	LIST(LIST, "slots", slots, info.nr_slots, slot_fields),
	{},
};

static const struct field unsampled_cpu_fields[] = {
	{ "cpu", FIELD_NUMBER, 0, sizeof(u32) },
	{},
};

#undef TYPE
#define TYPE struct pmr_run
static const struct field run_fields[] = {
	FIELD(TEXT, "host", host),
	FIELD(TEXT, "command", command),
	FIELD(BITS, "flags", flags),
	FIELD(NUMBER, "interval_ns", interval_ns),
	FIELD(NUMBER, "t0_ns", t0_ns),
	FIELD(NUMBER, "t0_realtime_ns", t0_realtime_ns),
	FIELD(NUMBER, "from_ns", from_ns),
	FIELD(NUMBER, "markers_from_ns", markers_from_ns),
	FIELD(NUMBER, "vendor", machine.model.vendor),
	FIELD(NUMBER, "family", machine.model.family),
	FIELD(NUMBER, "model", machine.model.model),
	FIELD(NUMBER, "stepping", machine.model.stepping),
	FIELD(BITS, "machine_flags", machine.flags),
	FIELD(NUMBER, "tsc_hz", machine.tsc_hz),
	FIELD(NUMBER, "nominal_hz", machine.nominal_hz),
	FIELD(NUMBER, "xclk_hz", machine.xclk_hz),
	LIST(LIST, "columns", selection.columns, selection.nr_columns, column_fields),
	LIST(LIST, "events", selection.events, selection.nr_events, event_fields),
	LIST(PARALLEL, "event_columns", selection.event_column, selection.nr_events,
	     event_column_fields),
	LIST(LIST, "metrics", selection.metrics, selection.nr_metrics, metric_fields),
	LIST(LIST, "units", machine.units, machine.nr_units, unit_fields),
	LIST(LIST, "cpus", machine.cpus, machine.nr_cpus, cpu_fields),
	LIST(LIST, "failed_boxes", machine.failed_boxes, machine.nr_failed_boxes, box_fields),
	LIST(LIST, "unsampled_cpus", unsampled_cpus, nr_unsampled_cpus, unsampled_cpu_fields),
	LIST(LIST, "streams", streams, nr_streams, stream_fields),
	{},
};

static const struct field ending_fields[] = {
	FIELD(NUMBER, "markers_lost", markers_lost),
	FIELD(NUMBER, "markers_outside", markers_outside),
	{},
};

static u64 number_load(const struct field *field, const void *base)
{
	u64 number = 0;

	memcpy(&number, base + field->offset, field->size);
	return number;
}

static bool string_encode(FILE *out, const char *text, size_t max)
{
	json_object *string = json_object_new_string_len(text, (int)strnlen(text, max));
	const char *json = string ? json_object_to_json_string_ext(string,
								   JSON_C_TO_STRING_NOSLASHESCAPE) :
				    NULL;

	if (json)
		fputs(json, out);
	json_object_put(string);
	return json;
}

static bool object_encode(FILE *out, const struct field *fields, const void *base);

static bool list_encode(FILE *out, const struct field *field, const void *base)
{
	unsigned int count = *(const unsigned int *)(base + field->count_offset);
	const void *elements = *(void *const *)(base + field->offset);
	bool ok = true;

	fputc('[', out);
	for (unsigned int i = 0; ok && i < count; i++) {
		fputs(i ? "," : "", out);
		ok = object_encode(out, field->element, elements + i * field->size);
	}
	fputc(']', out);
	return ok;
}

/*
 * This writes the text itself, since the run has begun. A tree of objects takes several times as
 * long, and json-c seeds its tables from /dev/urandom, which can take a second soon after boot.
 */
static bool object_encode(FILE *out, const struct field *fields, const void *base)
{
	bool ok = true;

	for (const struct field *field = fields; ok && field->key; field++) {
		const void *member = base + field->offset;

		if (field->kind == FIELD_OPTIONAL && !number_load(field, base))
			continue;
		fprintf(out, "%c\"%s\":", field == fields ? '{' : ',', field->key);
		if (field->kind == FIELD_NUMBER || field->kind == FIELD_OPTIONAL)
			fprintf(out, "%llu", number_load(field, base));
		else if (field->kind == FIELD_BITS)
			fprintf(out, "\"0x%llx\"", number_load(field, base));
		else if (field->kind == FIELD_TEXT)
			ok = string_encode(out, *(char *const *)member ?: "", PMR_CAPTURE_MAX_BODY);
		else if (field->kind == FIELD_CHARS)
			ok = string_encode(out, member, field->size);
		else
			ok = list_encode(out, field, base);
	}
	fputc('}', out);
	return ok;
}

char *pmr_description_encode(const struct pmr_run *run, u32 block_type)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	bool ok;

	if (!out)
		return NULL;
	ok = object_encode(out, block_type == PMR_BLOCK_END ? ending_fields : run_fields, run);
	text = pmr_text_close(out, &text);
	if (ok)
		return text;
	free(text);
	return NULL;
}

static int field_refuse(const struct field *field, struct pmr_error *error)
{
	return pmr_fail(error, EBADMSG, "\"%s\" has a value that it cannot have", field->key);
}

static int number_decode(const struct field *field, void *base, json_object *value,
			 struct pmr_error *error)
{
	u64 max = field->size == sizeof(bool) ? 1 : ~0ULL >> (64 - 8 * field->size);
	char *rest = "";
	u64 number;

	if (!value)
		return 0;
	if (field->kind == FIELD_BITS && json_object_is_type(value, json_type_string))
		number = strtoull(json_object_get_string(value), &rest, 16);
	else if (json_object_is_type(value, json_type_int) && json_object_get_int64(value) >= 0)
		number = json_object_get_uint64(value);
	else
		return field_refuse(field, error);
	if (*rest || number > max)
		return field_refuse(field, error);
	memcpy(base + field->offset, &number, field->size);
	return 0;
}

static int string_decode(const struct field *field, void *base, json_object *value,
			 struct pmr_error *error)
{
	void *member = base + field->offset;
	const char *text;

	if (value && !json_object_is_type(value, json_type_string))
		return field_refuse(field, error);
	text = value ? json_object_get_string(value) : "";
	if (field->kind == FIELD_CHARS)
		return memccpy(member, text, 0, field->size) ? 0 : field_refuse(field, error);
	*(char **)member = strdup(text);
	return *(char **)member ? 0 : pmr_no_memory(error);
}

static int object_decode(const struct field *fields, void *base, json_object *object,
			 struct pmr_error *error);

static int list_decode(const struct field *field, void *base, json_object *list,
		       struct pmr_error *error)
{
	unsigned int *count = base + field->count_offset;
	size_t length;
	void *elements;
	int err = 0;

	if (list && !json_object_is_type(list, json_type_array))
		return field_refuse(field, error);
	length = list ? json_object_array_length(list) : 0;
	if (field->kind == FIELD_PARALLEL && length != *count)
		return field_refuse(field, error);
	if (!length)
		return 0;
	elements = calloc(length, field->size);
	if (!elements)
		return pmr_no_memory(error);
	*(void **)(base + field->offset) = elements;
	*count = length;
	for (size_t i = 0; !err && i < length; i++)
		err = object_decode(field->element, elements + i * field->size,
				    json_object_array_get_idx(list, i), error);
	return err;
}

static int object_decode(const struct field *fields, void *base, json_object *object,
			 struct pmr_error *error)
{
	int err = 0;

	if (!json_object_is_type(object, json_type_object))
		return pmr_fail(error, EBADMSG, "no JSON object holds \"%s\"", fields->key);
	for (const struct field *field = fields; !err && field->key; field++) {
		json_object *value = json_object_object_get(object, field->key);

		if (field->kind <= FIELD_BITS)
			err = number_decode(field, base, value, error);
		else if (field->kind == FIELD_TEXT || field->kind == FIELD_CHARS)
			err = string_decode(field, base, value, error);
		else
			err = list_decode(field, base, value, error);
	}
	return err;
}

int pmr_description_decode(struct pmr_run *run, u32 block_type, const char *text,
			   struct pmr_error *error)
{
	json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
	json_object *object;
	int err;

	if (!tokener)
		return pmr_no_memory(error);
	object = json_tokener_parse_ex(tokener, text, -1);
	json_tokener_free(tokener);
	err = object_decode(block_type == PMR_BLOCK_END ? ending_fields : run_fields, run, object,
			    error);
	json_object_put(object);
	return err;
}
