/* SPDX-License-Identifier: GPL-2.0 */
/* A sampler driven through the bare ABI, with none of the library, and the sums of its records. */
#ifndef SELFTESTS_MODULE_RIG_H
#define SELFTESTS_MODULE_RIG_H

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "kselftest_harness.h"
#include "pmuring.h"
#include "pmuvm.h"
#include "workload.h"

#define US 1000ULL
#define MS 1000000ULL
#define RIG_EVENTS 20
#define RIG_STREAMS 160

#define USER 0x10000
#define KERNEL 0x20000
#define INSTRUCTIONS 0xc0
#define BRANCHES 0xc4

struct rig_stream {
	struct pmuring_stream info;
	struct pmuring_slot slots[RIG_EVENTS];
	const struct pmuring_ring *ring;
	struct pmuring_tail *reader;

	__u64 tail;
	__u64 types[PMURING_RECORD_END + 1];
	__u64 samples, missed, lost;
	__u64 flagged; /* This many records were void. */
	__u64 off_stride; /* This many samples were on odd ticks. */
	__u16 status; /* This is the status of all records, or'ed together. */
	__u64 tick, seq, time_ns, first_ns;
	__u64 total[RIG_EVENTS];
};

struct rig {
	int fd;
	__u64 cpus;
	struct pmuring_config config;
	struct pmuring_event events[RIG_EVENTS];
	struct pmuring_start start;
	struct rig_stream streams[RIG_STREAMS];
};

static inline bool write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	bool written = fd >= 0 && write(fd, text, strlen(text)) >= 0;

	close(fd);
	return written;
}

static inline void set_online(int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	if (!write_text(path, online ? "1" : "0"))
		err(1, "%s", path);
}

static inline void pin(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %d", cpu);
}

static inline __u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 * MS + now.tv_nsec;
}

static inline struct pmuring_info rig_info(int fd)
{
	struct pmuring_info info;

	if (ioctl(fd, PMURING_IOC_GET_INFO, &info))
		err(1, "GET_INFO");
	return info;
}

static inline __u32 rig_unit(const struct rig *rig, const char *name)
{
	for (struct pmuring_unit unit = {}; !ioctl(rig->fd, PMURING_IOC_GET_UNIT, &unit);
	     unit.index++)
		if (!strcmp(unit.name, name))
			return unit.index;
	return PMURING_NONE;
}

static inline struct pmuring_event *rig_add(struct rig *rig, const char *unit, __u64 config)
{
	struct pmuring_event *event = &rig->events[rig->config.nr_events++];

	*event = (struct pmuring_event){ rig_unit(rig, unit), PMURING_NONE, .config = config };
	return event;
}

/* Event 0 is user instructions, and no @cpus means all. The runner restores the watchdog. */
static inline void rig_open(struct rig *rig, __u64 cpus, __u64 interval_ns)
{
	struct pmuring_cpu cpu = { .cpu = cpus ? __builtin_ctzll(cpus) : 0 };

	write_text("/proc/sys/kernel/nmi_watchdog", "0");
	memset(rig, 0, sizeof(*rig));
	rig->fd = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	if (rig->fd < 0 || ioctl(rig->fd, PMURING_IOC_GET_CPU, &cpu))
		err(1, PMURING_DEVICE);
	rig->cpus = cpus;
	rig->config = (struct pmuring_config){
		.events = (uintptr_t)rig->events,
		.cpus = cpus ? (uintptr_t)&rig->cpus : 0,
		.cpus_bytes = sizeof(cpus),
		.interval_ns = interval_ns,
		.ring_records = 1024,
	};
	rig_add(rig, "", INSTRUCTIONS | USER)->unit = cpu.unit;
}

/* Opens a run that uses all seven counters of a Sandy Bridge. */
static inline void rig_open_full(struct rig *rig, __u64 cpus, __u64 interval_ns)
{
	static const __u64 codes[] = { 0x3c, 0x300, 0xc4, 0xc5, 0x412e, 0x4f2e };

	rig_open(rig, cpus, interval_ns);
	for (size_t i = 0; i < ARRAY_SIZE(codes); i++)
		rig_add(rig, "cpu", codes[i] | USER | KERNEL);
	rig->config.ring_records = 1 << 15;
	pin(0);
}

/* This and the next two return 0 or an errno. */
static inline int rig_call(const struct rig *rig, unsigned long request, void *arg)
{
	return ioctl(rig->fd, request, arg) < 0 ? errno : 0;
}

static inline int rig_configure(struct rig *rig)
{
	int error = rig_call(rig, PMURING_IOC_CONFIGURE, &rig->config);

	for (__u32 i = 0; !error && i < rig->config.nr_streams; i++) {
		struct rig_stream *stream = &rig->streams[i];

		stream->info = (struct pmuring_stream){ .index = i,
							.nr_slots = RIG_EVENTS,
							.slots = (uintptr_t)stream->slots };
		error = rig_call(rig, PMURING_IOC_GET_STREAM, &stream->info);
		if (error)
			break;
		stream->ring = mmap(NULL, stream->info.ring_bytes, PROT_READ, MAP_SHARED, rig->fd,
				    (off_t)stream->info.ring_offset);
		stream->reader = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED,
				      rig->fd, (off_t)stream->info.tail_offset);
		if (stream->ring == MAP_FAILED || stream->reader == MAP_FAILED)
			error = errno;
	}
	return error;
}

static inline int rig_start(struct rig *rig)
{
	return (rig->streams[0].ring ? 0 : rig_configure(rig)) ?:
		       rig_call(rig, PMURING_IOC_START, &rig->start);
}

static inline const struct pmuring_record *rig_record(const struct rig_stream *stream, __u64 number)
{
	return (const void *)&stream->ring
		->data[number % stream->info.nr_records * stream->info.record_bytes];
}

/*
 * Samples, missed and lost add up to the last tick whatever the module does. What ties them to
 * the truth is that each record's tick is checked against its time.
 */
static inline void rig_take(const struct rig *rig, struct rig_stream *stream,
			    const struct pmuring_record *record)
{
	__u64 ticks = record->type == PMURING_RECORD_IDLE ? record->idle_ticks :
							    record->type == PMURING_RECORD_SAMPLE;
	__u64 interval_ns = rig->config.interval_ns;
	__s64 late_ns;

	if (record->time_ns < stream->time_ns || record->type > PMURING_RECORD_END)
		errx(1, "record %llu of stream %u is out of order", stream->tail,
		     stream->info.index);
	stream->types[record->type]++;
	stream->status |= record->status;
	stream->flagged += !!(record->status & PMURING_STATUS_VOID);
	stream->first_ns = stream->first_ns ?: record->time_ns;
	stream->time_ns = record->time_ns;
	for (__u32 i = 0; i < stream->info.nr_slots && i < RIG_EVENTS; i++)
		stream->total[i] = record->total[i];
	if (stream->info.kind == PMURING_STREAM_MARKER)
		return;

	if (record->seq - stream->seq < ticks ||
	    record->tick - stream->tick < record->seq - stream->seq)
		errx(1, "record %llu of stream %u repeats a tick", stream->tail,
		     stream->info.index);
	/* Where streams share a CPU, slow reads of one may delay the next beyond a further tick. */
	late_ns = (__s64)(record->time_ns - rig->start.t0_ns - record->tick * interval_ns);
	if (ticks &&
	    (late_ns < 0 || (rig->config.nr_streams == 1 && late_ns >= (__s64)interval_ns)))
		errx(1, "record %llu of stream %u is not on its tick", stream->tail,
		     stream->info.index);
	stream->samples += ticks;
	stream->off_stride += ticks && record->tick % 2;
	stream->lost += record->seq - stream->seq - ticks;
	stream->missed += record->tick - stream->tick - (record->seq - stream->seq);
	stream->tick = record->tick;
	stream->seq = record->seq;
}

static inline void rig_drain(struct rig *rig)
{
	for (__u32 i = 0; i < rig->config.nr_streams; i++) {
		struct rig_stream *stream = &rig->streams[i];
		__u64 head = __atomic_load_n(&stream->ring->head, __ATOMIC_ACQUIRE);

		for (; stream->tail < head; stream->tail++)
			rig_take(rig, stream, rig_record(stream, stream->tail));
		__atomic_store_n(&stream->reader->tail, stream->tail, __ATOMIC_RELEASE);
	}
}

/* Drains until a run with a duration is over. */
static inline void rig_follow(struct rig *rig)
{
	struct pollfd device = { rig->fd, POLLIN };

	while (!(device.revents & POLLHUP) && poll(&device, 1, -1) >= 0)
		rig_drain(rig);
}

static inline void rig_stop(struct rig *rig)
{
	if (rig_call(rig, PMURING_IOC_STOP, NULL))
		err(1, "STOP");
	rig_drain(rig);
}

static inline void rig_close(struct rig *rig)
{
	for (struct rig_stream *stream = rig->streams; stream->ring; stream++) {
		munmap((void *)stream->ring, stream->info.ring_bytes);
		munmap(stream->reader, getpagesize());
	}
	close(rig->fd);
}

/* This is the main() of a test that needs the emulated machine. */
static inline int rig_model_main(int argc, char **argv)
{
	if (!pmuvm_present())
		ksft_exit_skip("needs the emulated machine\n");
	return test_harness_run(argc, argv);
}

/* These are an interval near the shortest, and the least share that it leaves to a loop. */
#define RIG_SHORT_NS (pmuvm_timed() ? 5 * US : 20 * US)
#define RIG_FAIR_SHARE (pmuvm_timed() ? 45 : 10)

/* Returns the share of a CPU, in percent, that a loop gets. */
static inline __u64 rig_share_left(void)
{
	__u64 start = pmuvm_clock();

	workload_loop(20000);
	return 100 * 20000 * WORKLOAD_PASS / (pmuvm_clock() - start);
}

/* Returns the registers as text, with the watchdog off. A real machine shows only the core's. */
static inline char *rig_registers(void)
{
	struct pmuring_probe probe = {};
	__u64 digest = 0;
	char *text;
	int fd;

	write_text("/proc/sys/kernel/nmi_watchdog", "0");
	if (pmuvm_present())
		return pmuvm_snapshot();
	fd = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	for (__u32 nr = rig_info(fd).nr_cpus; probe.cpu < nr; probe.cpu++)
		if (!ioctl(fd, PMURING_IOC_PROBE, &probe))
			digest += probe.digest;
	close(fd);
	if (asprintf(&text, "%llx", digest) < 0)
		abort();
	return text;
}

/* Returns whether the registers are as in @before, and the module holds nothing. */
static inline bool rig_left_nothing(const char *before)
{
	int fd = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	struct pmuring_info info = rig_info(fd);
	char *after = rig_registers();
	bool same = !strcmp(before, after);

	if (!same)
		printf("# before:\n%s\n# after:\n%s\n", before, after);
	free(after);
	close(fd);
	return same && !info.reservations && !info.ring_bytes_used;
}

#endif
