// SPDX-License-Identifier: MIT
/*
 * This file reads a capture. Opening one walks its blocks once, to check all but the records and to
 * find where it ends. Each stream then has a cursor of its own, which holds one chunk. So however
 * far apart the streams' records lie, memory is constant and each record is read once.
 */
#include <fcntl.h>
#include <unistd.h>

#include "description.h"
#include "file.h"
#include "layout.h"
#include "reader.h"

#define PROGRESS_BYTES (1U << 20)

struct stream_reader {
	u64 block; /* This is the offset of the next block to look in. */
	u64 last_block; /* This is the last block with a chunk for the stream, or 0. */
	u8 *chunk;
	u32 room;
	u32 count; /* The chunk has this many records. */
	u32 next;
	struct pmuring_record checked; /* This is the head of the last record that was checked. */
};

struct pmr_reader {
	struct pmr_source source; /* It is first, so that it converts to the reader. */
	struct pmr_run run;
	struct stream_reader *cursors;
	char *regions[PMURING_MAX_REGIONS];
	u64 last_block; /* This is the last block with records of any stream. */
	u64 end; /* The blocks are good up to here. */
	int failure; /* This says why they end there, as 0 or a negative errno. */
	u32 crc; /* This is the checksum of the last block that was walked. */
	bool whole;
	u64 data_bytes;
	u64 data_read;
	void (*progress)(void *context, double share);
	void *context;
	struct pmr_file file;
	char name[];
};

static void reader_stop(struct pmr_reader *reader, u64 offset, int failure)
{
	reader->end = offset;
	reader->failure = failure;
	reader->run.cut_short = true;
}

static bool records_are_valid(struct stream_reader *cursor, const struct pmuring_stream *info,
			      u32 count, u64 max_tick)
{
	const struct pmuring_record *previous = &cursor->checked;

	for (u32 i = 0; i < count; i++) {
		const struct pmuring_record *record = (const void *)cursor->chunk +
						      (size_t)i * info->record_bytes;

		if (info->kind == PMURING_STREAM_MARKER ?
			    pmr_marker_fault(record) :
			    pmr_record_fault(previous, record, max_tick))
			return false;
		previous = record;
	}
	cursor->checked = *previous;
	return true;
}

static bool chunk_fits(u32 begin, u32 end, const struct pmuring_stream *info)
{
	return end >= begin && end - begin <= PMR_CAPTURE_MAX_CHUNK &&
	       (end - begin) % info->record_bytes == 0;
}

/* Loads the stream's chunk of the block at @offset, if it has one. */
static int chunk_load(struct pmr_reader *reader, unsigned int stream, const struct pmr_block *block,
		      u64 offset)
{
	const struct pmuring_stream *info = &reader->run.streams[stream].info;
	struct stream_reader *cursor = &reader->cursors[stream];
	u64 body = offset + sizeof(*block);
	struct pmr_chunk pair[2];
	u32 begin, size, count;
	int err;

	/* For stream 0, the first of the pair is only the end of the header. */
	err = pmr_file_read(&reader->file, pair, sizeof(pair),
			    body + stream * sizeof(*pair) - sizeof(*pair));
	if (err)
		return err;
	begin = stream ? pair[0].end : 0;
	if (pair[1].end == begin)
		return 0;
	/* The file may have changed since it was walked. */
	if (!chunk_fits(begin, pair[1].end, info))
		return -EBADMSG;
	size = pair[1].end - begin;
	count = size / info->record_bytes;
	if (size > cursor->room) {
		free(cursor->chunk);
		cursor->chunk = malloc(size);
		cursor->room = cursor->chunk ? size : 0;
		if (!cursor->chunk)
			return -ENOMEM;
	}
	err = pmr_file_read(&reader->file, cursor->chunk, size, body + block->body_bytes + begin);
	if (err)
		return err;
	if (pmr_crc(cursor->chunk, size) != pair[1].crc ||
	    !records_are_valid(cursor, info, count, PMR_MAX_TIME_NS / reader->run.interval_ns))
		return -EBADMSG;
	cursor->count = count;
	cursor->next = 0;
	reader->data_read += size;
	if (reader->progress && reader->data_read % PROGRESS_BYTES < size)
		reader->progress(reader->context,
				 (double)reader->data_read / (double)reader->data_bytes);
	return 0;
}

static long reader_peek(struct pmr_source *source, unsigned int stream, const void **records,
			struct pmr_error *error)
{
	struct pmr_reader *reader = (struct pmr_reader *)source;
	struct stream_reader *cursor = &reader->cursors[stream];

	while (cursor->next == cursor->count) {
		struct pmr_block block;
		int err;

		if (cursor->block > cursor->last_block || cursor->block >= reader->end)
			return 0;
		err = pmr_file_read(&reader->file, &block, sizeof(block), cursor->block);
		if (!err && block.type == PMR_BLOCK_RECORDS)
			err = chunk_load(reader, stream, &block, cursor->block);
		if (err)
			reader_stop(reader, cursor->block, err);
		else
			cursor->block += pmr_block_bytes(&block);
	}
	*records = cursor->chunk +
		   (size_t)cursor->next * reader->run.streams[stream].info.record_bytes;
	return cursor->count - cursor->next;
}

static void reader_consume(struct pmr_source *source, unsigned int stream, size_t count)
{
	((struct pmr_reader *)source)->cursors[stream].next += count;
}

/* The writer looks at every ring for each block, so an empty chunk says that it held nothing. */
static bool reader_fell_silent(struct pmr_source *source, unsigned int stream)
{
	const struct pmr_reader *reader = (struct pmr_reader *)source;
	const struct stream_reader *cursor = &reader->cursors[stream];

	return cursor->block > cursor->last_block &&
	       (reader->whole || cursor->last_block < reader->last_block);
}

static const char *reader_region(struct pmr_source *source, unsigned int region)
{
	return region < PMURING_MAX_REGIONS ? ((struct pmr_reader *)source)->regions[region] : NULL;
}

/*
 * Reads the block at the end of those that are known to be good. Its @body comes from malloc()
 * even on failure, with a zero added. Returns -ENODATA if it is cut and -EBADMSG if it is damaged.
 */
static int block_read(struct pmr_reader *reader, struct pmr_block *block, char **body)
{
	char trailer;
	int err;

	*body = NULL;
	err = pmr_file_read(&reader->file, block, sizeof(*block), reader->end);
	if (err)
		return err;
	if (block->crc != pmr_block_crc(block, reader->crc) ||
	    block->body_bytes > PMR_CAPTURE_MAX_BODY)
		return -EBADMSG;
	err = pmr_file_read(&reader->file, &trailer, 1, reader->end + pmr_block_bytes(block) - 1);
	if (err)
		return err;
	*body = malloc(block->body_bytes + 1);
	if (!*body)
		return -ENOMEM;
	(*body)[block->body_bytes] = 0;
	err = pmr_file_read(&reader->file, *body, block->body_bytes, reader->end + sizeof(*block));
	if (err)
		return err;
	if (trailer != PMR_BLOCK_TRAILER || block->body_crc != pmr_crc(*body, block->body_bytes))
		return -EBADMSG;
	return 0;
}

static void block_accept(struct pmr_reader *reader, const struct pmr_block *block)
{
	reader->crc = block->crc;
	reader->end += pmr_block_bytes(block);
}

static int chunks_note(struct pmr_reader *reader, const struct pmr_block *block,
		       const struct pmr_chunk *chunks)
{
	u32 begin = 0;

	if (block->body_bytes != reader->run.nr_streams * sizeof(*chunks))
		return -EBADMSG;
	for (unsigned int i = 0; i < reader->run.nr_streams; i++) {
		struct stream_reader *cursor = &reader->cursors[i];

		if (chunks[i].end == begin)
			continue;
		if (!chunk_fits(begin, chunks[i].end, &reader->run.streams[i].info))
			return -EBADMSG;
		if (!cursor->last_block)
			cursor->block = reader->end;
		cursor->last_block = reader->end;
		begin = chunks[i].end;
	}
	reader->last_block = reader->end;
	reader->data_bytes += begin;
	return begin == block->data_bytes ? 0 : -EBADMSG;
}

static int region_note(struct pmr_reader *reader, const struct pmr_block *block, const char *body)
{
	u32 region;

	if (block->body_bytes < sizeof(region) ||
	    block->body_bytes >= sizeof(region) + PMURING_REGION_NAME_SIZE)
		return -EBADMSG;
	memcpy(&region, body, sizeof(region));
	if (region >= PMURING_MAX_REGIONS || reader->regions[region])
		return -EBADMSG;
	reader->regions[region] = strdup(body + sizeof(region));
	return reader->regions[region] ? 0 : -ENOMEM;
}

static int block_note(struct pmr_reader *reader, const struct pmr_block *block, const void *body,
		      struct pmr_error *error)
{
	switch (block->type) {
	case PMR_BLOCK_DESCRIPTION:
		return -EBADMSG;
	case PMR_BLOCK_RECORDS:
		return chunks_note(reader, block, body);
	case PMR_BLOCK_REGION:
		return region_note(reader, block, body);
	case PMR_BLOCK_END:
		reader->whole = true;
		return pmr_description_decode(&reader->run, PMR_BLOCK_END, body, error);
	case PMR_BLOCK_CLOCK_STEP:
		if (block->body_bytes != sizeof(struct pmuring_clock_step))
			return -EBADMSG;
		return pmr_run_add_clock_step(&reader->run, body);
	default:
		/* A later writer may add what can be done without. */
		return 0;
	}
}

static void reader_walk(struct pmr_reader *reader, struct pmr_error *error)
{
	int err = 0;

	while (!err && !reader->whole) {
		struct pmr_block block;
		char *body;

		err = block_read(reader, &block, &body) ?: block_note(reader, &block, body, error);
		if (!err)
			block_accept(reader, &block);
		free(body);
	}
	reader->run.cut_short = err;
	if (!err && reader->end < reader->file.size)
		err = -EOVERFLOW;
	if (err != -ENODATA)
		reader->failure = err;
}

/* Explains a failure that leaves nothing to read. */
static int reader_refuse(const struct pmr_reader *reader, int err, struct pmr_error *error)
{
	if (err == -ENODATA)
		return pmr_fail(error, -err, "%s is %s, so it holds no samples; record it again",
				reader->name,
				reader->file.size ? "cut short before its first block ends" :
						    "empty");
	if (err == -EBADMSG)
		return pmr_fail(
			error, -err,
			"%s is damaged at its start, and none of it can be read; copy or record it again",
			reader->name);
	return pmr_fail(error, -err, "cannot read %s: %s", reader->name, strerror(-err));
}

static int preamble_read(struct pmr_reader *reader, struct pmr_error *error)
{
	struct pmr_preamble preamble;
	size_t size = reader->file.size < sizeof(preamble) ? reader->file.size : sizeof(preamble);
	int err = pmr_file_read(&reader->file, &preamble, size, 0);

	if (err)
		return reader_refuse(reader, err, error);
	if (memcmp(preamble.magic, PMR_CAPTURE_MAGIC,
		   size < sizeof(preamble.magic) ? size : sizeof(preamble.magic)) != 0)
		return pmr_fail(
			error, EINVAL,
			"%s is not a capture; give a file that 'pmuring record' wrote, uncompressed",
			reader->name);
	if (size < sizeof(preamble))
		return reader_refuse(reader, -ENODATA, error);
	if (preamble.crc != pmr_preamble_crc(&preamble))
		return reader_refuse(reader, -EBADMSG, error);
	if (preamble.version != PMR_CAPTURE_VERSION)
		return pmr_fail(
			error, EPROTONOSUPPORT,
			"%s is a version %u capture, and this pmuring reads up to version %u; upgrade it",
			reader->name, preamble.version, PMR_CAPTURE_VERSION);
	reader->crc = preamble.crc;
	reader->end = sizeof(preamble);
	return 0;
}

static int description_read(struct pmr_reader *reader, struct pmr_error *error)
{
	struct pmr_block block;
	char *body;
	int err = block_read(reader, &block, &body);

	if (err || block.type != PMR_BLOCK_DESCRIPTION) {
		free(body);
		return reader_refuse(reader, err ?: -EBADMSG, error);
	}
	err = pmr_description_decode(&reader->run, PMR_BLOCK_DESCRIPTION, body, error);
	err = err ?: pmr_run_check(&reader->run, error);
	free(body);
	if (err == -EBADMSG)
		return pmr_fail(error, -err, "%s is damaged: %s; record it again", reader->name,
				error->text);
	if (err)
		return err;
	block_accept(reader, &block);
	reader->cursors = calloc(reader->run.nr_streams, sizeof(*reader->cursors));
	if (!reader->cursors)
		return pmr_no_memory(error);
	for (unsigned int i = 0; i < reader->run.nr_streams; i++)
		reader->cursors[i].block = reader->end;
	return 0;
}

int pmr_reader_open(struct pmr_reader **result, int fd, const char *name, struct pmr_error *error)
{
	struct pmr_reader *reader = calloc(1, sizeof(*reader) + strlen(name) + 1);
	int err;

	if (!reader)
		return pmr_no_memory(error);
	reader->source = (struct pmr_source){
		.run = &reader->run,
		.peek = reader_peek,
		.consume = reader_consume,
		.fell_silent = reader_fell_silent,
		.region = reader_region,
	};
	strcpy(reader->name, name);
	reader->file.fd = fd < 0 ? open(name, O_RDONLY | O_CLOEXEC) : fcntl(fd, F_DUPFD_CLOEXEC, 0);
	err = reader->file.fd < 0 ? -errno : pmr_file_measure(&reader->file);
	if (err)
		err = reader_refuse(reader, err, error);
	else
		err = preamble_read(reader, error) ?: description_read(reader, error);
	if (err) {
		pmr_reader_close(reader);
		return err;
	}
	reader_walk(reader, error);
	*result = reader;
	return 0;
}

struct pmr_source *pmr_reader_source(struct pmr_reader *reader)
{
	return &reader->source;
}

int pmr_reader_check(const struct pmr_reader *reader, struct pmr_error *error)
{
	int err = reader->failure;

	if (err == -EBADMSG)
		return pmr_fail(
			error, -err,
			"%s is damaged in the block at byte %llu of %llu, so its rows end there; copy or record it again",
			reader->name, reader->end, reader->file.size);
	if (err == -EOVERFLOW)
		return pmr_fail(
			error, -err,
			"%s has other data after the capture's end at byte %llu; keep each capture in a file of its own",
			reader->name, reader->end);
	if (err == -ENODATA)
		return pmr_fail(error, -err, "%s shrank while it was read; try again",
				reader->name);
	if (err)
		return reader_refuse(reader, err, error);
	if (!reader->whole)
		pmr_notice(
			error,
			"%s is cut short, or is still being recorded: read up to its last whole block, which ends at byte %llu",
			reader->name, reader->end);
	return 0;
}

void pmr_reader_watch(struct pmr_reader *reader, void (*progress)(void *context, double share),
		      void *context)
{
	reader->progress = progress;
	reader->context = context;
}

void pmr_reader_close(struct pmr_reader *reader)
{
	if (!reader)
		return;
	for (unsigned int i = 0; reader->cursors && i < reader->run.nr_streams; i++)
		free(reader->cursors[i].chunk);
	for (unsigned int i = 0; i < PMURING_MAX_REGIONS; i++)
		free(reader->regions[i]);
	free(reader->cursors);
	if (reader->file.fd >= 0)
		close(reader->file.fd);
	pmr_run_free(&reader->run);
	free(reader);
}
