// SPDX-License-Identifier: GPL-2.0
/*
 * A seeded random walk over ioctl, mmap, poll, close and CPU hotplug, from several threads that
 * share their descriptors. The kernel's checkers and the model's assertions find the faults.
 * WALK_CALLS and WALK_SEED choose another walk.
 * run: vm -m snbep -c 4 -s 2 --timeout 3600 --allow "hrtimer: interrupt took"
 * run-debug: vm -m snbep -c 2 --timeout 3600
 * run-all: vm -k debug -m spr,zen4,adl -c 4 --timeout 3600
 */
#include <pthread.h>

#include "rig.h"

#define THREADS 3
#define FILES 4
#define EXTRA_CALLS 50000
#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"

static int files[FILES];
static long calls_left;
static long started, marked, mapped, unplugged_in_run;
static __thread unsigned short seed[3];

/* Counts each call as it is made. */
#define COUNTED(call) (__atomic_sub_fetch(&calls_left, 1, __ATOMIC_RELAXED), (call))
#define ioctl(...) COUNTED(ioctl(__VA_ARGS__))
#define mmap(...) COUNTED(mmap(__VA_ARGS__))
#define munmap(...) COUNTED(munmap(__VA_ARGS__))
#define poll(...) COUNTED(poll(__VA_ARGS__))
#define close(fd) COUNTED(close(fd))

static __u32 pick(__u32 below)
{
	return nrand48(seed) % below;
}

static __u64 garbage(void)
{
	return ((__u64)jrand48(seed) << 32 ^ jrand48(seed)) >> pick(64);
}

/* The value is mostly valid, or the walk would never get past the first check. */
static __u64 mostly(__u64 sensible)
{
	return pick(60) ? sensible : garbage();
}

static void replace(int fd)
{
	close(__atomic_exchange_n(&files[pick(FILES)], fd, __ATOMIC_RELAXED));
}

static void step_configure(int fd)
{
	static const __u64 codes[] = { 0x300c0, 0x3003c, 0x100c4, 0x30076, 0, 1, 2, 0x304, 0xff };
	struct pmuring_event events[4];
	__u8 cpus = mostly(1 + pick(3)), readers = mostly(1 + pick(3));
	struct pmuring_config config = {
		.flags = mostly(pick(2) | (pick(3) ? 0 : PMURING_CONFIG_TASK) |
				(pick(2) ? 0 : PMURING_CONFIG_STOP_ON_CLOSE)),
		.nr_events = mostly(1 + pick(2) * pick(4)),
		.events = mostly((uintptr_t)events),
		.reader_cpus = pick(2) ? 0 : (uintptr_t)&readers,
		.cpus_bytes = mostly(1),
		.interval_ns = mostly(100 * US << pick(8)),
		.duration_ns = mostly(pick(3) ? 0 : pick(5 * MS)),
		.check_ns = mostly(pick(2) * MS),
		.ring_records = mostly(16 << pick(3)) % 4096,
		.marker_records = mostly(16ULL * pick(2)) % 4096,
		.watermark = garbage(),
	};

	if (config.flags & PMURING_CONFIG_TASK)
		config.pid = mostly(getpid());
	else if (pick(2))
		config.cpus = mostly((uintptr_t)&cpus);
	/* An aligned start waits for up to one interval. */
	if (config.interval_ns > 20 * MS)
		config.flags &= ~PMURING_CONFIG_ALIGN;

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		bool core = pick(2);

		events[i] = (struct pmuring_event){
			.unit = core ? 0 : mostly(pick(12)),
			.box = mostly(pick(4) ? PMURING_NONE : pick(2)),
			.flags = pick(8) ? 0 : pick(4),
			.config = codes[core ? pick(4) : 4 + pick(5)] ^
				  (pick(4) ? 0 : 1ULL << pick(64)),
			.config1 = mostly(0),
			.counters = mostly(0),
			.preset = mostly(0),
		};
	}
	ioctl(fd, PMURING_IOC_CONFIGURE, &config);
}

/* Makes a call of any number, size and content, except the one that is meant to sleep. */
static void step_garbage(int fd)
{
	__u32 words[64], number = pick(40), call = _IOC(pick(4), PMURING_IOC_TYPE, number, 0);
	int result;

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		words[i] = pick(3) ? pick(3) * pick(4) : garbage();
	/* The call that writes through an address in its argument is left out too. */
	words[6] = words[7] = 0;
	if (call == PMURING_IOC_WAIT_FREE)
		return;
	call |= (_IOC_DIR(call) ? pick(sizeof(words) / 2) : 0) << _IOC_SIZESHIFT;
	result = ioctl(fd, call, pick(20) ? words : NULL);
	if (result > 0)
		close(result);
}

static void step_map(int fd)
{
	struct pmuring_slot slots[2];
	struct pmuring_stream stream = { .index = mostly(pick(3)),
					 .nr_slots = ARRAY_SIZE(slots),
					 .slots = (uintptr_t)slots };
	volatile __u64 *tail, *head;

	if (ioctl(fd, PMURING_IOC_GET_STREAM, &stream))
		return;
	tail = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
		    (off_t)mostly(stream.tail_offset));
	head = mmap(NULL, stream.ring_bytes, PROT_READ, MAP_SHARED, fd, (off_t)stream.ring_offset);
	if (tail != MAP_FAILED && head != MAP_FAILED) {
		*tail = pick(2) ? garbage() : *head + pick(64) - 32;
		__atomic_add_fetch(&mapped, 1, __ATOMIC_RELAXED);
	}
	munmap((void *)tail, 4096);
	munmap((void *)head, stream.ring_bytes);
}

static void step_mark(int fd)
{
	int marker = ioctl(fd, PMURING_IOC_OPEN_MARKER);
	struct pmuring_region region = {};

	region.name[0] = (char)('a' + pick(4));
	ioctl(marker, PMURING_IOC_ADD_REGION, &region);
	for (int i = (int)pick(20); i; i--)
		if (!ioctl(marker, pick(2) ? PMURING_IOC_BEGIN : PMURING_IOC_END, mostly(0)))
			__atomic_add_fetch(&marked, 1, __ATOMIC_RELAXED);
	if (!pick(4))
		ioctl(marker, PMURING_IOC_TRIGGER);
	if (pick(16))
		close(marker);
	else
		replace(marker);
}

/* Other threads go on calling meanwhile, and CPU 0 is the one that cannot go. */
static void step_hotplug(int fd)
{
	int cpu = 1 + (int)pick(sysconf(_SC_NPROCESSORS_CONF) - 1);
	struct pmuring_cpu state = { .cpu = cpu };
	struct pmuring_info info;

	if (ioctl(fd, PMURING_IOC_GET_CPU, &state) || ioctl(fd, PMURING_IOC_GET_INFO, &info) ||
	    (state.online && pick(3)))
		return;
	set_online(cpu, !state.online);
	if (state.online && info.reservations)
		__atomic_add_fetch(&unplugged_in_run, 1, __ATOMIC_RELAXED);
}

/* It mostly pauses, since no run can start while the watchdog is on. */
static void step_watchdog(int fd)
{
	struct pmuring_pause pause = { open(WATCHDOG, O_RDWR | O_CLOEXEC) };
	__u32 choice = pick(8);

	if (!choice)
		write_text(WATCHDOG, "1");
	else if (choice == 1)
		ioctl(fd, PMURING_IOC_RESUME_WATCHDOG);
	else
		ioctl(fd, PMURING_IOC_PAUSE_WATCHDOG, &pause);
	close(pause.sysctl_fd);
}

static bool watchdog_runs_if_present(void)
{
	int fd = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	struct pmuring_watchdog watchdog = {};
	bool runs = !ioctl(fd, PMURING_IOC_GET_WATCHDOG, &watchdog);

	for (__u32 cpu = 0; watchdog.flags && cpu < rig_info(fd).nr_cpus; cpu++) {
		struct pmuring_probe probe = { .cpu = cpu };

		runs &= !ioctl(fd, PMURING_IOC_PROBE, &probe) && probe.enabled;
	}
	close(fd);
	return runs;
}

/* Linux itself rewrites some registers of a CPU that comes online. */
static void replug_all(void)
{
	for (int cpu = 1; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
		set_online(cpu, false);
		set_online(cpu, true);
	}
}

static void step(void)
{
	int fd = __atomic_load_n(&files[pick(FILES)], __ATOMIC_RELAXED);
	struct pollfd device = { fd, POLLIN | POLLPRI };
	struct pmuring_start start;
	__u32 choice = pick(100);

	if (choice < 4)
		replace(open(PMURING_DEVICE, O_RDWR | O_CLOEXEC));
	else if (choice < 20)
		step_configure(fd);
	else if (choice < 32)
		__atomic_add_fetch(&started, !ioctl(fd, PMURING_IOC_START, &start),
				   __ATOMIC_RELAXED);
	else if (choice < 34)
		ioctl(fd, PMURING_IOC_STOP);
	else if (choice < 42)
		ioctl(fd, pick(2) ? PMURING_IOC_FREEZE : PMURING_IOC_THAW);
	else if (choice < 46)
		step_map(fd);
	else if (choice < 50)
		step_mark(fd);
	else if (choice < 52)
		step_hotplug(fd);
	else if (choice < 54)
		step_watchdog(fd);
	else if (choice < 65)
		poll(&device, 1, !pick(30));
	else
		step_garbage(fd);
}

static long setting(const char *name, long usual)
{
	return getenv(name) ? strtol(getenv(name), NULL, 0) : usual;
}

static bool deep(void)
{
	return started > 20 && mapped > 20 && marked > 20 && unplugged_in_run > 3;
}

/* How far the calls get depends on how the threads interleave, so a shallow walk goes on. */
static void *walk(void *number)
{
	seed[0] = (uintptr_t)number;
	seed[1] = setting("WALK_SEED", 1);
	while (__atomic_load_n(&calls_left, __ATOMIC_RELAXED) > (deep() ? 0 : -EXTRA_CALLS))
		step();
	return NULL;
}

/* This is no harness test, because a long walk would pass the harness's time limit. */
int main(void)
{
	pthread_t threads[THREADS];
	char *before;

	if (!pmuvm_present())
		ksft_exit_skip("needs the emulated machine\n");
	ksft_print_header();
	ksft_set_plan(3);
	free(rig_registers());
	replug_all();
	before = rig_registers();
	write_text(WATCHDOG, "1");
	calls_left = setting("WALK_CALLS", 10000);
	for (int i = 0; i < FILES; i++)
		files[i] = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	for (uintptr_t i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, walk, (void *)i);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	for (int i = 0; i < FILES; i++)
		close(files[i]);
	for (int cpu = 1; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++)
		set_online(cpu, true);

	ksft_print_msg("%ld starts, %ld mappings, %ld markers, %ld CPUs unplugged in a run\n",
		       started, mapped, marked, unplugged_in_run);
	ksft_test_result(deep(), "the walk goes deep\n");
	ksft_test_result(watchdog_runs_if_present(), "the watchdog runs again\n");
	ksft_test_result(rig_left_nothing(before), "it leaves nothing behind\n");
	ksft_finished();
}
