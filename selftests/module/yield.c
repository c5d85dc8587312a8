// SPDX-License-Identifier: GPL-2.0
/*
 * Making and mapping a large ring lets other tasks run, on a kernel that never preempts itself.
 * run: vm -m snbep --append preempt=none
 */
#include <signal.h>

#include "rig.h"

#define NAP_NS (200 * US)

/* Naps for ever as a real-time task, and keeps the longest that it took to run again. */
static void nap(__u64 *longest_ns)
{
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }))
		_exit(1);
	for (;;) {
		__u64 start_ns = now_ns(), took_ns;

		usleep(NAP_NS / US);
		took_ns = now_ns() - start_ns;
		if (took_ns > *longest_ns)
			*longest_ns = took_ns;
	}
}

TEST(a_large_ring_keeps_no_task_waiting)
{
	__u64 *longest_ns = mmap(NULL, sizeof(*longest_ns), PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	static struct rig rig;
	pid_t napper;

	ASSERT_NE(MAP_FAILED, longest_ns);
	rig_open(&rig, 1, MS);
	rig.config.ring_records = 1 << 21; /* 80 MiB */
	pin(0);
	napper = fork();
	if (!napper)
		nap(longest_ns);
	usleep(10000);
	*longest_ns = 0;
	EXPECT_EQ(0, rig_configure(&rig));
	usleep(1000);
	kill(napper, SIGKILL);
	waitpid(napper, NULL, 0);

	EXPECT_LE(NAP_NS, *longest_ns);
	/* The kernel's vmap() takes 1.6 ms and never pauses. Our mmap() would take 10 ms. */
	EXPECT_GT(3 * MS, *longest_ns);
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
