// SPDX-License-Identifier: GPL-2.0
/*
 * Suspend to RAM in the middle of a run. The guest's file system does not survive that, so
 * power.sh boots a machine for this, and the result is that machine's exit status.
 */
#include "rig.h"

#define PASSES 50000
#define INSTRUCTIONS_RUN (2ULL * PASSES * WORKLOAD_PASS)

static struct rig rig;

static int suspend_in_run(void)
{
	const struct rig_stream *stream = rig.streams;

	pin(0);
	rig_open(&rig, 0, 100 * MS);
	rig_add(&rig, "pcu", 0);
	if (rig_start(&rig) || mlockall(MCL_CURRENT))
		return 1;
	workload_loop(PASSES);
	if (!write_text("/sys/power/state", "mem"))
		return 2;
	workload_loop(PASSES);
	rig_stop(&rig);

	for (__u32 i = 0; i < rig.config.nr_streams; i++)
		if (stream[i].status != PMURING_STATUS_PAUSED ||
		    stream[i].types[PMURING_RECORD_BASELINE] != 2)
			return 3;
	if (stream->total[0] < INSTRUCTIONS_RUN || stream->total[0] > INSTRUCTIONS_RUN + 20000)
		return 5;
	return pmuvm("peek 0 0x38d") ? 6 : 0;
}

int main(void)
{
	if (!pmuvm_present())
		errx(KSFT_SKIP, "needs the emulated machine");
	return (int)pmuvm_call(PMUVM_CALL_EXIT, NULL, suspend_in_run()).rax;
}
