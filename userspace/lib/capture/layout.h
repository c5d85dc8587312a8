/* SPDX-License-Identifier: MIT */
/*
 * These are the bytes of a capture. docs/capture-format.md is the reference, and version 1 never
 * changes.
 */
#ifndef PMURING_CAPTURE_LAYOUT_H
#define PMURING_CAPTURE_LAYOUT_H

#include <assert.h>
#include <libdeflate.h>

#include "run/check.h"

#define PMR_CAPTURE_MAGIC "PMURING\x1a"
#define PMR_CAPTURE_VERSION 1

#define PMR_CAPTURE_MAX_BODY (16U << 20)
#define PMR_CAPTURE_MAX_CHUNK PMR_MAX_RECORD_BYTES /* The reader holds this much of each stream. */

/* This ends each block. It is not zero, so the zeros that a crash leaves never pass for it. */
#define PMR_BLOCK_TRAILER '\n'

struct pmr_preamble {
	char magic[8];
	u32 version;
	u32 crc;
};

enum pmr_block_type {
	PMR_BLOCK_DESCRIPTION = 1, /* The body is JSON. */
	/* The body has a pmr_chunk for each stream, and the data their records. */
	PMR_BLOCK_RECORDS,
	PMR_BLOCK_REGION, /* The body is a u32 and the name that it stands for. */
	PMR_BLOCK_END, /* The body is JSON. */
	PMR_BLOCK_CLOCK_STEP, /* The body is a struct pmuring_clock_step. */
};

/* A block's body, data and trailer follow this header. */
struct pmr_block {
	u32 type;
	u32 body_bytes;
	u32 data_bytes;
	u32 body_crc;
	u32 crc; /* It continues the previous block's, so that no block can go missing unseen. */
};

/* Every stream has one in each block, so that finding its own takes no search. */
struct pmr_chunk {
	/* This is an offset in the block's data. A chunk begins where the one before ends. */
	u32 end;
	u32 crc;
};

/* Records go from ring to file as they are. If the ABI's ever differ, they need converting. */
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "captures are little-endian");
static_assert(sizeof(struct pmr_preamble) == 16 && sizeof(struct pmr_block) == 20, "padding");
static_assert(offsetof(struct pmuring_record, status) == 2 &&
		      offsetof(struct pmuring_record, read_ns) == 4 &&
		      offsetof(struct pmuring_record, time_ns) == 8 &&
		      offsetof(struct pmuring_record, tick) == 16 &&
		      offsetof(struct pmuring_record, seq) == 24 &&
		      offsetof(struct pmuring_record, mark.region) == 20 &&
		      offsetof(struct pmuring_record, total) == 32,
	      "a record is no longer as version 1 stores it");

static inline u32 pmr_crc(const void *bytes, size_t size)
{
	return libdeflate_crc32(0, bytes, size);
}

static inline u32 pmr_preamble_crc(const struct pmr_preamble *preamble)
{
	return pmr_crc(preamble, offsetof(struct pmr_preamble, crc));
}

static inline u32 pmr_block_crc(const struct pmr_block *block, u32 previous)
{
	return libdeflate_crc32(previous, block, offsetof(struct pmr_block, crc));
}

static inline u64 pmr_block_bytes(const struct pmr_block *block)
{
	return sizeof(*block) + (u64)block->body_bytes + block->data_bytes + 1;
}

#endif /* PMURING_CAPTURE_LAYOUT_H */
