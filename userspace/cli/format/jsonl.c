// SPDX-License-Identifier: MIT
/* JSON Lines: one flat object to a row, with the keys that CSV has for columns. */
#include <stdlib.h>

#include "cell.h"

#define PUT_LITERAL(pos, text) ((char *)memcpy(pos, text, sizeof(text) - 1) + sizeof(text) - 1)
#define HEAD_BYTES 512

/* A comma, a name in quotes and a colon. */
struct key {
	const char *text;
	size_t length;
};

static int jsonl_begin(struct sink *sink)
{
	size_t bytes = (sink->nr_names + 1) * sizeof(struct key);
	struct key *keys;
	char *pos;

	for (unsigned int i = 0; i < sink->nr_names; i++)
		bytes += LABEL_BYTES(strlen(sink->names[i])) + 2;
	keys = malloc(bytes);
	if (!keys)
		return -ENOMEM;
	sink->state = keys;
	pos = (char *)&keys[sink->nr_names];
	for (unsigned int i = 0; i < sink->nr_names; i++) {
		keys[i].text = pos;
		*pos++ = ',';
		pos = put_json_string(pos, sink->names[i]);
		*pos++ = ':';
		keys[i].length = pos - keys[i].text;
	}
	return 0;
}

static void jsonl_values(struct sink *sink, u32 status, const struct pmr_values *values)
{
	const struct key *keys = sink->state;
	char *pos = PUT_LITERAL(sink->pos, ",\"status\":\"");

	pos = status ? pmr_status_text(pos, status) : PUT_LITERAL(pos, "ok");
	sink->pos = PUT_LITERAL(pos, "\"");
	for (unsigned int i = 0; i < sink->nr_names; i++) {
		char *start = sink_reserve(sink, keys[i].length + SINK_FIELD_BYTES);

		start = mempcpy(start, keys[i].text, keys[i].length);
		pos = put_cell(start, sink, values, i);
		sink->pos = pos == start ? PUT_LITERAL(pos, "null") : pos;
	}
	sink->pos = PUT_LITERAL(sink->pos, "}\n");
}

static void jsonl_row(void *context, const struct pmr_row *row)
{
	struct sink *sink = context;
	char *pos = sink_reserve(sink, HEAD_BYTES);

	pos = put_u64(PUT_LITERAL(pos, "{\"tick\":"), row->tick);
	pos = put_u64(PUT_LITERAL(pos, ",\"time_ns\":"), row->time_ns + sink->clock_ns);
	if (row->scope->socket == PMURING_NONE)
		pos = PUT_LITERAL(pos, ",\"socket\":null");
	else
		pos = put_u64(PUT_LITERAL(pos, ",\"socket\":"), row->scope->socket);
	pos = stpcpy(PUT_LITERAL(pos, ",\"scope\":\""), row->scope->name);
	pos = put_u64(PUT_LITERAL(pos, "\",\"dt_ns\":"), row->dt_ns);
	pos = put_u64(PUT_LITERAL(pos, ",\"read_ns\":"), row->read_ns);
	pos = put_u64(PUT_LITERAL(pos, ",\"missed\":"), row->missed);
	sink->pos = put_u64(PUT_LITERAL(pos, ",\"lost\":"), row->lost);
	jsonl_values(sink, row->status, &row->values);
}

static void jsonl_region(struct sink *sink, const struct pmr_region *region)
{
	sink_puts(sink, "{\"region\":");
	sink_json_string(sink, region->name);
	sink_printf(sink, ",\"scope\":\"%s\",\"calls\":%llu,\"time_ns\":%llu,\"counted\":%llu",
		    region->scope, region->calls, region->time_ns, region->counted);
	sink_printf(sink, ",\"moved\":%llu,\"shared\":%llu,\"unpaired\":%llu", region->moved,
		    region->shared, region->unpaired);
	sink_reserve(sink, HEAD_BYTES);
	jsonl_values(sink, region->status, &region->values);
}

const struct format format_jsonl = {
	.name = "jsonl",
	.begin = jsonl_begin,
	.row = jsonl_row,
	.region = jsonl_region,
};
