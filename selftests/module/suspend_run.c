// SPDX-License-Identifier: GPL-2.0
/*
 * suspend_run STATE: sleeps in the middle of a run. The guest's file system does not survive
 * that, so power.sh boots a machine for this, and the result is that machine's exit status.
 */
#include "rig.h"

#define PASSES 50000
#define INSTRUCTIONS_RUN (2ULL * PASSES * WORKLOAD_PASS)
#define ENABLE (1 << 22)
#define TAINT_WARN (1 << 9)

static struct rig rig;

static bool kernel_warned(void)
{
	char taint[24] = "";

	return read(open("/proc/sys/kernel/tainted", O_RDONLY), taint, sizeof(taint) - 1) < 0 ||
	       (strtoul(taint, NULL, 10) & TAINT_WARN);
}

/* The machine wakes from RAM by itself. Nothing wakes it from idle, so the kernel turns back. */
static bool sleep_in(const char *state)
{
	if (!strcmp(state, "freeze") &&
	    (!write_text("/sys/power/pm_test", "platform") ||
	     !write_text("/sys/module/suspend/parameters/pm_test_delay", "0")))
		return false;
	return write_text("/sys/power/state", state);
}

static int suspend_in_run(const char *state)
{
	const struct rig_stream *stream = rig.streams;
	char violations[2048] = "violations";

	pin(0);
	rig_open(&rig, 0, 100 * MS);
	rig_add(&rig, "pcu", 0);
	if (rig_start(&rig) || mlockall(MCL_CURRENT))
		return 1;
	workload_loop(PASSES);
	if (!sleep_in(state))
		return 2;
	workload_loop(PASSES);
	rig_stop(&rig);

	for (__u32 i = 0; i < rig.config.nr_streams; i++)
		if (stream[i].status != PMURING_STATUS_PAUSED ||
		    stream[i].types[PMURING_RECORD_BASELINE] != 2)
			return 3;
	if (stream->total[0] < INSTRUCTIONS_RUN || stream->total[0] > INSTRUCTIONS_RUN + 20000)
		return 5;
	if (pmuvm("peek 0 0x38d") || (pmuvm("peek 0 0xc30") & ENABLE))
		return 6;
	return !pmuvm_exchange(violations, sizeof(violations)) || *violations || kernel_warned() ?
		       7 :
		       0;
}

int main(int argc, char **argv)
{
	if (!pmuvm_present())
		errx(KSFT_SKIP, "needs the emulated machine");
	return (int)pmuvm_call(PMUVM_CALL_EXIT, NULL, suspend_in_run(argv[argc - 1])).rax;
}
