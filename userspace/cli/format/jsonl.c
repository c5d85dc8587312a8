// SPDX-License-Identifier: MIT
/* JSON Lines has one flat object for each row or region, with CSV's headers as its keys. */
#include <stdlib.h>

#include "cell.h"
#include "label.h"

#define PUT_LITERAL(pos, text) ((char *)memcpy(pos, text, sizeof(text) - 1) + sizeof(text) - 1)
/* This is room for all fields before the values, but for a region's name. */
#define HEAD_BYTES 1024
/* Most keys fit into this, and are copied in one move. */
#define SHORT_KEY 32

/* This is a comma or the opening brace, a field's name in quotes, and a colon. */
struct json_key {
	const char *text;
	size_t length;
};

static int jsonl_begin(struct document *doc)
{
	unsigned int nr = NR_FIXED_FIELDS + doc->nr_names;
	size_t bytes = nr * sizeof(struct json_key) + SHORT_KEY;
	struct json_key *keys;
	char *pos;

	for (unsigned int i = 0; i < nr; i++)
		bytes += LABEL_BYTES(strlen(field_name(doc, i))) + 2;
	keys = calloc(1, bytes);
	if (!keys)
		return -ENOMEM;
	doc->state = keys;
	pos = (char *)&keys[nr];
	for (unsigned int i = 0; i < nr; i++) {
		keys[i].text = pos;
		*pos++ = i ? ',' : '{';
		pos = put_json_string(pos, field_name(doc, i));
		*pos++ = ':';
		keys[i].length = pos - keys[i].text;
	}
	return 0;
}

/* Writes the key at *@key, and moves that on to the next. */
static __always_inline char *put_key(char *pos, const struct json_key **key)
{
	const struct json_key *own = (*key)++;

	memcpy(pos, own->text, SHORT_KEY);
	if (__builtin_expect(own->length > SHORT_KEY, 0))
		memcpy(pos, own->text, own->length);
	return pos + own->length;
}

static char *put_word(char *pos, const char *word)
{
	return PUT_LITERAL(stpcpy(PUT_LITERAL(pos, "\""), word), "\"");
}

/* Ends an object with its status, whose key is @key, and its values. */
static void jsonl_values(struct document *doc, char *pos, const struct json_key *key, u32 status,
			 const struct pmuring_values *values, size_t row)
{
	struct sink *sink = &doc->sink;

	pos = PUT_LITERAL(put_key(pos, &key), "\"");
	pos = status ? pmuring_status_text(pos, status) : PUT_LITERAL(pos, "ok");
	sink->pos = PUT_LITERAL(pos, "\"");
	for (unsigned int i = 0; i < doc->nr_names; i++) {
		char *start = sink_reserve(sink, key->length + SINK_FIELD_BYTES);
		u64 count = i < doc->nr_plain ? values->counts[i * values->stride + row] :
						PMURING_EMPTY;

		start = put_key(start, &key);
		pos = count != PMURING_EMPTY ? put_field(start, count) - 1 :
					       put_cell(start, doc, values, i, row);
		sink->pos = pos == start ? PUT_LITERAL(pos, "null") : pos;
	}
	sink->pos = PUT_LITERAL(sink->pos, "}\n");
}

static void jsonl_rows(struct document *doc, const struct pmuring_batch *batch, size_t row,
		       size_t end)
{
	for (; row < end; row++) {
		const struct pmuring_row_scope *scope = doc->layout->scopes[batch->scope[row]];
		char *pos = sink_reserve(&doc->sink, HEAD_BYTES);
		const struct json_key *key = doc->state;

		pos = put_field(put_key(pos, &key), batch->tick[row]) - 1;
		pos = put_field(put_key(pos, &key), batch->time_ns[row] + doc->clock_ns) - 1;
		pos = put_key(pos, &key);
		pos = scope->socket == PMURING_NONE ? PUT_LITERAL(pos, "null") :
						      put_u64(pos, scope->socket);
		pos = put_word(put_key(pos, &key), scope->name);
		pos = put_field(put_key(pos, &key), batch->dt_ns[row]) - 1;
		pos = put_field(put_key(pos, &key), batch->read_ns[row]) - 1;
		pos = put_field(put_key(pos, &key), batch->missed[row]) - 1;
		pos = put_field(put_key(pos, &key), batch->lost[row]) - 1;
		jsonl_values(doc, pos, key, batch->status[row], batch->values, row);
	}
}

static void jsonl_region(struct document *doc, const struct pmuring_region_total *region)
{
	const struct json_key *key = doc->state;
	char *pos = sink_reserve(&doc->sink, HEAD_BYTES + LABEL_BYTES(PMURING_REGION_NAME_SIZE));

	pos = put_json_string(put_key(pos, &key), region->name);
	pos = put_word(put_key(pos, &key), region->scope);
	for (unsigned int i = 0; i < NR_REGION_NUMBERS; i++)
		pos = put_u64(put_key(pos, &key), region_number(region, i));
	jsonl_values(doc, pos, key, region->status, region->values, 0);
}

const struct format format_jsonl = {
	.name = "jsonl",
	.begin = jsonl_begin,
	.rows = jsonl_rows,
	.region = jsonl_region,
};
