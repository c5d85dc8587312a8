// SPDX-License-Identifier: GPL-2.0
/*
 * A real-time task that never lets go of a sampled CPU holds up no part of a run.
 * run: vm -m snbep -c 4 -s 2
 */
#include <signal.h>

#include "rig.h"

#define CPU 1

static struct rig rig;

static pid_t hog_start(void)
{
	pid_t hog = fork();

	if (hog) {
		usleep(5000);
		return hog;
	}
	pin(CPU);
	if (!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 99 }))
		workload_loop(800 * MS / WORKLOAD_PASS);
	_exit(0);
}

static void hog_end(pid_t hog)
{
	kill(hog, SIGKILL);
	waitpid(hog, NULL, 0);
}

TEST(neither_the_start_nor_the_reader)
{
	struct pollfd device = { .events = POLLIN };
	__u64 asked_ns;
	pid_t hog;

	pin(0);
	rig_open(&rig, 1 << CPU, MS);
	rig.config.check_ns = 5 * MS;
	device.fd = rig.fd;
	hog = hog_start();
	asked_ns = now_ns();
	EXPECT_EQ(0, rig_start(&rig));
	rig_drain(&rig);
	EXPECT_EQ(1, poll(&device, 1, -1));
	rig_stop(&rig);
	EXPECT_GT(asked_ns + 200 * MS, now_ns());
	hog_end(hog);
	EXPECT_LE(5, rig.streams[0].samples);
	EXPECT_EQ(0, rig.streams[0].status);
}

/* The timer that ends a run is on the CPU from which it was started. */
TEST(nor_the_end_of_its_duration)
{
	pid_t hog;

	pin(CPU);
	rig_open(&rig, 1 << CPU, 100 * MS);
	rig.config.duration_ns = 30 * MS;
	ASSERT_EQ(0, rig_start(&rig));
	pin(0);
	hog = hog_start();
	rig_follow(&rig);
	EXPECT_GT(rig.start.t0_ns + 100 * MS, now_ns());
	hog_end(hog);
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
