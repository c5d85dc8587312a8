// SPDX-License-Identifier: GPL-2.0
/*
 * The programs that the tests measure. "subject NAME [N]" runs one:
 *
 *	marked		regions of known length, some nested
 *	many		N regions with nothing in between
 *	touring		N such regions on each CPU in turn
 *	team		a thread on each CPU, all in one region at once for N million instructions
 *	sudden		sleeps N ms, runs 10 million instructions and asks for the window
 *	twice		asks for the window, marks while that is written, and asks again after N ms
 *	moving		a region that ends on another CPU
 *	family		threads and processes that move from CPU to CPU
 *	awaiting	the same, once a byte has come on standard input
 *	noisy		spins on CPU N
 *	stalling	spins N ms, stalls for 200 us, spins 20 ms and asks for the window
 *	overdue		spins 12 ms, with two stalls of 900 us of which one at least is across a tick
 *	phases		computes, sleeps and calls the kernel in turns, for a picture
 */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "libpmuring.h"
#include "pmuvm.h"
#include "workload.h"

#define MILLION (1000000 / WORKLOAD_PASS)

static void move(long cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu % sysconf(_SC_NPROCESSORS_ONLN), &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		abort();
}

static void region(const char *name, uint64_t passes)
{
	if (pmuring_region_begin(name))
		abort();
	workload_loop(passes);
	if (pmuring_region_end(name))
		abort();
}

static void marked(long unused)
{
	/* The first call resolves symbols, which the others must not pay for. */
	region("warm", 1);
	pmuring_region_begin("outer");
	for (int i = 0; i < 10; i++) {
		region("one", 1UL * MILLION / 10);
		region("two", 3UL * MILLION / 10);
	}
	pmuring_region_end("outer");
}

static void many(long count)
{
	while (count--)
		region("many", 1);
}

static void touring(long count)
{
	for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		move(cpu);
		many(count);
	}
}

static pthread_barrier_t team_barrier;
static long team_millions;

static void *team_member(void *cpu)
{
	move((long)cpu);
	pthread_barrier_wait(&team_barrier);
	region("team", team_millions * MILLION);
	return NULL;
}

static void team(long millions)
{
	long cpus = sysconf(_SC_NPROCESSORS_ONLN);
	pthread_t threads[cpus];

	team_millions = millions;
	pthread_barrier_init(&team_barrier, NULL, cpus);
	for (long cpu = 0; cpu < cpus; cpu++)
		if (pthread_create(&threads[cpu], NULL, team_member, (void *)cpu))
			abort();
	for (long cpu = 0; cpu < cpus; cpu++)
		pthread_join(threads[cpu], NULL);
}

static void sudden(long ms)
{
	usleep(ms * 1000);
	workload_loop(10UL * MILLION);
	pmuring_trigger();
	usleep(30000);
}

static void twice(long ms)
{
	/* The reader cannot thaw the rings before the markers are set. */
	kill(getppid(), SIGSTOP);
	pmuring_trigger();
	many(5);
	kill(getppid(), SIGCONT);
	usleep(ms * 1000);
	many(1);
	pmuring_trigger();
	usleep(30000);
}

static void moving(long unused)
{
	move(0);
	region("still", MILLION);
	pmuring_region_begin("moving");
	workload_loop(MILLION);
	move(1);
	workload_loop(MILLION);
	pmuring_region_end("moving");
}

/* Runs 4 million instructions. */
static void *wander(void *first)
{
	for (int i = 0; i < 4; i++) {
		move((long)first + i);
		workload_loop(MILLION);
	}
	return NULL;
}

/* Three generations of two threads each: 24 million instructions. */
static void family(long unused)
{
	pthread_t thread;
	long generation = 0;

	while (generation < 2 && !fork())
		generation++;
	if (pthread_create(&thread, NULL, wander, (void *)(generation + 1)))
		abort();
	wander((void *)generation);
	pthread_join(thread, NULL);
	wait(NULL);
}

static void awaiting(long unused)
{
	if (puts("ready") >= 0 && !fflush(stdout) && getchar() != EOF)
		family(0);
}

static void noisy(long cpu)
{
	move(cpu);
	for (;;) {
		workload_loop(MILLION / 10);
		usleep(100);
	}
}

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static void spin(long us)
{
	for (uint64_t end = now() + us * 1000; now() < end;)
		workload_loop(100);
}

static void stalling(long ms)
{
	uint64_t when;

	spin(ms * 1000);
	when = now();
	pmuvm("stall %d 200000", sched_getcpu());
	spin(20000);
	pmuring_trigger();
	printf("%lu\n", when);
	usleep(100000);
}

static void overdue(long unused)
{
	for (int i = 0; i < 2; i++) {
		spin(4600);
		pmuvm("stall %d 900000", sched_getcpu());
	}
	spin(1000);
}

static void phases(long unused)
{
	for (int i = 0; i < 6; i++) {
		spin(2000 + 1000 * (i % 3));
		for (uint64_t end = now() + 2500000; now() < end;)
			getppid();
		if (i == 3)
			pmuvm("stall %d 200000", sched_getcpu());
		spin(1500);
		usleep(1500);
	}
	pmuring_trigger();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(long number);
	} programs[] = {
		{ "marked", marked },	  { "moving", moving }, { "family", family },
		{ "awaiting", awaiting }, { "noisy", noisy },	{ "stalling", stalling },
		{ "phases", phases },	  { "many", many },	{ "touring", touring },
		{ "team", team },	  { "sudden", sudden }, { "twice", twice },
		{ "overdue", overdue },
	};

	for (size_t i = 0; argc > 1 && i < sizeof(programs) / sizeof(*programs); i++) {
		if (!strcmp(argv[1], programs[i].name)) {
			programs[i].run(argc > 2 ? strtol(argv[2], NULL, 10) : 0);
			return 0;
		}
	}
	return 2;
}
