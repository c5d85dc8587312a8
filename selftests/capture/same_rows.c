// SPDX-License-Identifier: GPL-2.0
// run: vm -m snbep -c 4 -s 2
// run-all: vm -m adl,zen4
/* One run's records give the same text from the rings as they do by way of a capture. */
#include <sys/ioctl.h>
#include <sys/param.h>

#include "kselftest_harness.h"
#include "api/handle.h"
#include "text.h"
#include "workload.h"

/* Hands the rings' records out in short pieces, and leaves them there. */
struct tee {
	struct pmr_source source;
	struct pmr_source *rings;
	size_t taken[256];
};

static long tee_peek(struct pmr_source *source, unsigned int stream, const void **records,
		     struct pmr_error *error)
{
	struct tee *tee = (struct tee *)source;
	long count = tee->rings->peek(tee->rings, stream, records, error);

	if (count <= 0)
		return count;
	*records += tee->taken[stream] * source->run->streams[stream].info.record_bytes;
	return MIN(count - (long)tee->taken[stream], 3 + stream);
}

static void tee_consume(struct pmr_source *source, unsigned int stream, size_t count)
{
	((struct tee *)source)->taken[stream] += count;
}

static const char *tee_region(struct pmr_source *source, unsigned int region)
{
	struct pmr_source *rings = ((struct tee *)source)->rings;

	return rings->region(rings, region);
}

static struct tee tee_of(struct pmr_source *rings)
{
	return (struct tee){
		.source = { .run = rings->run,
			    .peek = tee_peek,
			    .consume = tee_consume,
			    .region = tee_region },
		.rings = rings,
	};
}

static int marked_work(int marker)
{
	struct pmuring_region region = { .name = "a \"loop\"" };
	int err = ioctl(marker, PMURING_IOC_ADD_REGION, &region);

	for (int i = 0; !err && i < 5; i++) {
		err = ioctl(marker, PMURING_IOC_BEGIN, region.region);
		workload_loop(10000);
		err = err ?: ioctl(marker, PMURING_IOC_END, region.region);
		usleep(3000);
	}
	return err;
}

TEST(rings_and_capture_agree)
{
	const struct options variants[] = {
		{ .format = "csv" },
		{ .format = "csv", .run.per = "box", .clock = "realtime" },
		{ .format = "jsonl", .run.per = "core", .rate = true, .clock = "monotonic" },
		{ .format = "table", .run.per = "socket", .total = true },
		{ .format = "csv", .run.per = "l3", .run.every_ns = 4000000 },
		{ .format = "csv", .regions = true },
		{ .format = "perfetto", .run.per = "cpu" },
	};
	const struct pmuring_options options = {
		.events = "instructions:u,cycles,power/energy-pkg/",
		.metrics = "ipc,ghz,busy,membw",
		.interval_ns = 1000000,
		.flags = PMURING_MARKERS | PMURING_PAUSE_WATCHDOG | PMURING_NO_ROWS,
	};
	int fd = memfd_create("capture", 0);
	struct pmr_error error = {};
	struct pmr_writer *writer;
	struct pmuring *run;
	struct tee tee;

	ASSERT_EQ(pmuring_open(&run, &options) ?: pmuring_start(run), 0)
	TH_LOG("%s", pmuring_error(run));
	ASSERT_EQ(marked_work(pmuring_open_marker(run)), 0);
	ASSERT_EQ(pmuring_stop(run), 0);
	tee = tee_of(run->source);
	ASSERT_EQ(pmr_writer_open(&writer, fd, "it", &tee.source, &error), 0)
	TH_LOG("%s", error.text);
	ASSERT_EQ(pmr_writer_finish(writer, &error), 0);
	pmr_writer_close(writer);

	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		enum verdict verdict;
		char *recorded = text_of_capture(fd, variants[i], &verdict), *live;

		tee = tee_of(run->source);
		live = text_of_source(&tee.source, variants[i]);
		ASSERT_TRUE(live && recorded && verdict == VERDICT_WHOLE);
		EXPECT_GE(strlen(live), 150);
		EXPECT_STREQ(live, recorded);
		free(live);
		free(recorded);
	}
	pmuring_close(run);
}

TEST_HARNESS_MAIN
