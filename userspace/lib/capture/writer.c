// SPDX-License-Identifier: MIT
/*
 * This file writes a capture. Records go from the rings to write() with no copy, and each is only
 * counted and checksummed.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "description.h"
#include "layout.h"
#include "writer.h"

/* A block's header and body come before its chunks, and its trailer after them. */
#define IOV_CHUNKS 2
#define IOV_EXTRA 3

/* This is where a grid stream stands. */
struct position {
	u64 tick;
	u64 seq;
	u64 pause_tick; /* While it is paused, these two are those of its PAUSE record. */
	u64 pause_seq;
	bool paused;
	bool begun;
};

struct pmr_writer {
	int fd;
	struct pmr_source *source;
	u32 crc; /* This is the last block's checksum. */
	unsigned int nr_regions; /* This many have had their names written. */
	unsigned int nr_clock_steps; /* This many have been written. */
	struct pmuring_written written;
	struct position *positions;
	struct pmr_chunk *chunks;
	struct iovec *iov;
	bool ended;
	char name[];
};

static int writer_write(struct pmr_writer *writer, struct iovec *iov, unsigned int count,
			struct pmr_error *error)
{
	int err = pmuring_write_all(writer->fd, iov, count, &writer->written.bytes);

	writer->ended |= err;
	return err ? pmr_fail(error, -err, "cannot write %s: %s", writer->name, strerror(-err)) : 0;
}

/* The block's data is the @nr_chunks pieces at iov[IOV_CHUNKS]. */
static int block_write(struct pmr_writer *writer, struct pmr_block *block, const void *body,
		       struct iovec *iov, unsigned int nr_chunks, struct pmr_error *error)
{
	static const char trailer = PMR_BLOCK_TRAILER;

	block->body_crc = pmr_crc(body, block->body_bytes);
	block->crc = pmr_block_crc(block, writer->crc);
	writer->crc = block->crc;
	iov[0] = (struct iovec){ block, sizeof(*block) };
	iov[1] = (struct iovec){ (void *)body, block->body_bytes };
	iov[IOV_CHUNKS + nr_chunks] = (struct iovec){ (void *)&trailer, 1 };
	return writer_write(writer, iov, nr_chunks + IOV_EXTRA, error);
}

static int body_write(struct pmr_writer *writer, u32 type, const void *body, size_t size,
		      struct pmr_error *error)
{
	struct pmr_block block = { .type = type, .body_bytes = size };
	struct iovec iov[IOV_EXTRA];

	if (size > PMR_CAPTURE_MAX_BODY)
		return pmr_fail(
			error, E2BIG,
			"this run takes over %u MiB to describe; sample fewer CPUs or events",
			PMR_CAPTURE_MAX_BODY >> 20);
	return block_write(writer, &block, body, iov, 0, error);
}

static int json_write(struct pmr_writer *writer, u32 type, struct pmr_error *error)
{
	char *text = pmr_description_encode(writer->source->run, type);
	int err = text ? body_write(writer, type, text, strlen(text), error) : pmr_no_memory(error);

	free(text);
	return err;
}

/* Regions are numbered as they are first named, so those below @last all exist. */
static int regions_write(struct pmr_writer *writer, unsigned int last, struct pmr_error *error)
{
	int err = 0;

	for (; !err && writer->nr_regions <= last; writer->nr_regions++) {
		const char *name = writer->source->region(writer->source, writer->nr_regions);
		struct {
			u32 region;
			char name[PMURING_REGION_NAME_SIZE];
		} body = { writer->nr_regions };
		size_t length;

		if (!name)
			continue;
		length = strnlen(name, sizeof(body.name) - 1);
		memcpy(body.name, name, length);
		err = body_write(writer, PMR_BLOCK_REGION, &body, sizeof(u32) + length, error);
	}
	return err;
}

/* They go before the records that follow them, so that a capture that is cut short has them too. */
static int clock_steps_write(struct pmr_writer *writer, struct pmr_error *error)
{
	struct pmr_source *source = writer->source;
	int err = 0;

	if (source->read_clock)
		source->read_clock(source, writer->written.end_ns);
	for (; !err && writer->nr_clock_steps < source->run->nr_clock_steps;
	     writer->nr_clock_steps++)
		err = body_write(writer, PMR_BLOCK_CLOCK_STEP,
				 &source->run->clock_steps[writer->nr_clock_steps],
				 sizeof(*source->run->clock_steps), error);
	return err;
}

static int markers_note(struct pmr_writer *writer, const void *records, size_t count, size_t stride,
			struct pmr_error *error)
{
	unsigned int last = 0;

	for (size_t i = 0; i < count; i++) {
		const struct pmuring_record *record = records + i * stride;

		last = MAX(last, record->mark.region);
		writer->written.status |= record->status;
	}
	writer->written.markers += count;
	return regions_write(writer, last, error);
}

static void grid_note(struct pmr_writer *writer, unsigned int stream, const void *records,
		      size_t count, size_t stride)
{
	struct position *at = &writer->positions[stream];
	struct pmuring_written *written = &writer->written;
	const struct pmuring_record *first = records, *last = records + (count - 1) * stride;
	u64 samples = count, paused_ticks = 0;

	for (const void *next = first; next <= (const void *)last; next += stride) {
		const struct pmuring_record *record = next;

		/* One comparison of both fields passes over nearly every record. */
		if (__builtin_expect(record->type == PMURING_RECORD_SAMPLE && !record->status, 1))
			continue;
		samples += pmr_record_samples(record) - 1ULL;
		written->status |= record->status;
		/* No timer was late for the ticks that passed while the CPU was offline. */
		if (at->paused && !pmr_record_samples(record) && record->seq == at->pause_seq)
			paused_ticks += record->tick - at->pause_tick;
		at->paused = record->type == PMURING_RECORD_PAUSE;
		at->pause_tick = record->tick;
		at->pause_seq = record->seq;
	}
	if (!at->begun) {
		/* A window's first sample is its baseline. */
		samples -= pmr_record_samples(first);
		at->tick = first->tick;
		at->seq = first->seq;
		at->begun = true;
	}
	written->samples += samples;
	written->lost += last->seq - at->seq - samples;
	written->missed += (last->tick - at->tick) - (last->seq - at->seq) - paused_ticks;
	written->end_ns = MAX(written->end_ns, last->time_ns - writer->source->run->t0_ns);
	at->tick = last->tick;
	at->seq = last->seq;
}

/* Points @iov at a stream's next chunk. Returns its records, which may be none. */
static long chunk_take(struct pmr_writer *writer, unsigned int stream, struct iovec *iov,
		       struct pmr_error *error)
{
	struct pmr_source *source = writer->source;
	const struct pmuring_stream *info = &source->run->streams[stream].info;
	const void *records;
	long count = source->peek(source, stream, &records, error);

	if (count <= 0)
		return count == -EAGAIN ? 0 : count;
	count = MIN(count, (long)(PMR_CAPTURE_MAX_CHUNK / info->record_bytes));
	*iov = (struct iovec){ (void *)records, count * info->record_bytes };
	if (info->kind == PMURING_STREAM_MARKER)
		return markers_note(writer, records, count, info->record_bytes, error) ?: count;
	grid_note(writer, stream, records, count, info->record_bytes);
	return count;
}

static void chunks_consume(struct pmr_writer *writer)
{
	struct pmr_source *source = writer->source;
	u32 begin = 0;

	for (unsigned int i = 0; i < source->run->nr_streams; i++) {
		u32 size = writer->chunks[i].end - begin;

		if (size)
			source->consume(source, i,
					size / source->run->streams[i].info.record_bytes);
		begin += size;
	}
}

long pmr_writer_append(struct pmr_writer *writer, struct pmr_error *error)
{
	unsigned int nr_streams = writer->source->run->nr_streams, nr_chunks = 0;
	struct pmr_block block = { PMR_BLOCK_RECORDS, nr_streams * sizeof(struct pmr_chunk) };
	long total = 0;
	int err;

	for (unsigned int i = 0; i < nr_streams; i++) {
		struct iovec *iov = &writer->iov[IOV_CHUNKS + nr_chunks];
		long count = chunk_take(writer, i, iov, error);
		u32 crc = 0;

		if (count < 0)
			return count;
		if (count) {
			crc = pmr_crc(iov->iov_base, iov->iov_len);
			block.data_bytes += iov->iov_len;
			total += count;
			nr_chunks++;
		}
		writer->chunks[i] = (struct pmr_chunk){ block.data_bytes, crc };
	}
	if (!total)
		return 0;
	err = clock_steps_write(writer, error);
	err = err ?: block_write(writer, &block, writer->chunks, writer->iov, nr_chunks, error);
	if (err)
		return err;
	chunks_consume(writer);
	return total;
}

int pmr_writer_finish(struct pmr_writer *writer, struct pmr_error *error)
{
	long count;

	do
		count = pmr_writer_append(writer, error);
	while (count > 0);
	if (count)
		return (int)count;
	writer->ended = true;
	return json_write(writer, PMR_BLOCK_END, error);
}

static int writer_begin(struct pmr_writer *writer, struct pmr_error *error)
{
	struct pmr_preamble preamble = { .version = PMR_CAPTURE_VERSION };
	const struct pmr_run *run = writer->source->run;
	struct iovec iov = { &preamble, sizeof(preamble) };
	int err = pmr_run_check(run, error);

	/* A run that could not be read back is refused now, and not after hours of recording. */
	if (err)
		return pmr_fail(error, -err, "a capture cannot hold this run: %s", error->text);
	writer->positions = calloc(run->nr_streams, sizeof(*writer->positions));
	writer->chunks = calloc(run->nr_streams, sizeof(*writer->chunks));
	writer->iov = calloc(run->nr_streams + IOV_EXTRA, sizeof(*writer->iov));
	if (!writer->positions || !writer->chunks || !writer->iov)
		return pmr_no_memory(error);
	memcpy(preamble.magic, PMR_CAPTURE_MAGIC, sizeof(preamble.magic));
	preamble.crc = pmr_preamble_crc(&preamble);
	writer->crc = preamble.crc;
	err = writer_write(writer, &iov, 1, error);
	return err ?: json_write(writer, PMR_BLOCK_DESCRIPTION, error);
}

int pmr_writer_open(struct pmr_writer **result, int fd, const char *name, struct pmr_source *source,
		    struct pmr_error *error)
{
	struct pmr_writer *writer = malloc(sizeof(*writer) + strlen(name) + 1);
	int err;

	if (!writer)
		return pmr_no_memory(error);
	*writer = (struct pmr_writer){ fd, source };
	strcpy(writer->name, name);
	err = writer_begin(writer, error);
	if (err)
		pmr_writer_close(writer);
	else
		*result = writer;
	return err;
}

bool pmr_writer_has_ended(const struct pmr_writer *writer)
{
	return writer->ended;
}

const struct pmuring_written *pmr_writer_written(const struct pmr_writer *writer)
{
	return &writer->written;
}

void pmr_writer_close(struct pmr_writer *writer)
{
	if (!writer)
		return;
	free(writer->positions);
	free(writer->chunks);
	free(writer->iov);
	free(writer);
}
