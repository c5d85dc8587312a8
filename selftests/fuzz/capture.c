// SPDX-License-Identifier: GPL-2.0
/*
 * Reads its input as a capture and makes rows of it. The checksums are mended first, or
 * no change would get past them; an input of odd length is also read as it is.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/layout.h"
#include "capture/reader.h"
#include "rows/rows.h"

/* One idle record can stand for billions of rows, and rightly so. */
#define MAX_ROWS 2000

static void chunks_mend(u8 *body, const struct pmr_block *block)
{
	struct pmr_chunk chunk;
	u32 begin = 0;

	for (u32 at = 0; at + sizeof(chunk) <= block->body_bytes; at += sizeof(chunk)) {
		memcpy(&chunk, body + at, sizeof(chunk));
		if (chunk.end < begin || chunk.end > block->data_bytes)
			return;
		chunk.crc = pmr_crc(body + block->body_bytes + begin, chunk.end - begin);
		memcpy(body + at, &chunk, sizeof(chunk));
		begin = chunk.end;
	}
}

/* Lets a JSON body grow and shrink: it has no raw line end, so the first is its trailer. */
static void length_mend(struct pmr_block *block, const u8 *body, size_t room)
{
	const u8 *trailer = memchr(body, PMR_BLOCK_TRAILER, room);

	if (trailer && (block->type == PMR_BLOCK_DESCRIPTION || block->type == PMR_BLOCK_END))
		block->body_bytes = trailer - body;
}

static void checksums_mend(u8 *bytes, size_t size)
{
	struct pmr_preamble preamble;
	struct pmr_block block;
	u32 crc;

	if (size < sizeof(preamble))
		return;
	memcpy(&preamble, bytes, sizeof(preamble));
	crc = pmr_preamble_crc(&preamble);
	preamble.crc = crc;
	memcpy(bytes, &preamble, sizeof(preamble));
	for (size_t at = sizeof(preamble); at + sizeof(block) <= size;
	     at += pmr_block_bytes(&block)) {
		u8 *body = bytes + at + sizeof(block);

		memcpy(&block, bytes + at, sizeof(block));
		length_mend(&block, body, bytes + size - body);
		if (pmr_block_bytes(&block) > size - at)
			return;
		if (block.type == PMR_BLOCK_RECORDS)
			chunks_mend(body, &block);
		block.body_crc = pmr_crc(body, block.body_bytes);
		crc = pmr_block_crc(&block, crc);
		block.crc = crc;
		memcpy(bytes + at, &block, sizeof(block));
	}
}

static void call_hear(void *context, const struct pmuring_call *call)
{
	if (strlen(call->name) >= PMURING_REGION_NAME_SIZE)
		abort();
}

static void rows_make(struct pmr_source *source, size_t choice)
{
	static const char *const pers[] = { NULL,   "socket", "die", "l3",
					    "type", "core",   "cpu", "box" };
	u64 interval = source->run->interval_ns;
	const struct pmr_rows_config config = {
		.per = pers[choice % 8],
		.rates = choice & 8,
		.regions = choice & 16,
		.every_ns = choice & 32 ? 3 * interval : 0,
		.from_ns = choice & 64 ? 2 * interval : 0,
		.total = (choice & 0x1a0) == 0x180,
	};
	struct pmr_error error = {};
	const struct pmuring_row *row;
	struct pmr_rows *rows;
	int ret = 1;

	if (pmr_rows_open(&rows, source, &config, &error))
		return;
	pmr_rows_on_call(rows, call_hear, NULL);
	for (int i = 0; i < MAX_ROWS && ret > 0; i++) {
		ret = pmr_rows_fill(rows);
		pmr_rows_take(rows, 1, &row);
	}
	if (ret == -EAGAIN)
		abort();
	pmr_rows_summary(rows);
	for (unsigned int i = 0; !ret && config.regions && pmr_rows_region(rows, i);)
		i++;
	pmr_rows_close(rows);
}

static void capture_read(const u8 *bytes, size_t size)
{
	int fd = memfd_create("capture", 0);
	struct pmr_error error = {};
	struct pmr_reader *reader;

	if (write(fd, bytes, size) != (ssize_t)size)
		abort();
	if (!pmr_reader_open(&reader, fd, "it", &error)) {
		rows_make(pmr_reader_source(reader), pmr_crc(bytes, size));
		pmr_reader_check(reader, &error);
		pmr_reader_close(reader);
	}
	close(fd);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	u8 *bytes = malloc(size + 1);

	if (size % 2)
		capture_read(data, size);
	memcpy(bytes, data, size);
	checksums_mend(bytes, size);
	capture_read(bytes, size);
	free(bytes);
	return 0;
}
