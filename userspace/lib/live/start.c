// SPDX-License-Identifier: MIT
/* This file starts a run, and pauses the NMI watchdog if that is in the way and allowed. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "configure.h"
#include "notices.h"
#include "refusal.h"
#include "start.h"
#include "watchdog.h"

/* perf frees a closed event's counters a moment later, and so does the watchdog. */
#define START_RETRIES 20
#define START_RETRY_US 10000

static bool watchdog_pausable(const struct pmr_live *live)
{
	return live->pause_watchdog && pmr_nmi_watchdog_on() && pmr_nmi_watchdog_may_pause();
}

bool pmr_live_watchdog_paused(const struct pmr_live *live)
{
	struct pmuring_watchdog watchdog = {};

	ioctl(live->device, PMURING_IOC_GET_WATCHDOG, &watchdog);
	return (pmr_run_unit_flags(&live->run) & PMURING_UNIT_CORE_PMU) &&
	       (watchdog.flags & PMURING_WATCHDOG_PAUSED);
}

static int start_try(struct pmr_live *live, struct pmr_error *error)
{
	/* From perfmon version 6 on, no refusal tells that the watchdog is in the way. */
	bool unreserved = pmr_run_unit_flags(&live->run) & PMURING_UNIT_UNRESERVED;
	bool in_the_way = unreserved && live->state == PMR_LIVE_NEW;
	struct pmuring_start start;
	int errnum;

	for (unsigned int tries = 0;; tries++) {
		if (in_the_way && watchdog_pausable(live)) {
			int ret = pmr_nmi_watchdog_pause(live->device, error);

			if (ret)
				return ret;
		} else if (tries) {
			usleep(START_RETRY_US);
		}
		start = (struct pmuring_start){};
		errnum = ioctl(live->device, PMURING_IOC_START, &start) ? errno : 0;
		in_the_way = errnum && start.refusal.reason == PMURING_REASON_PERF;
		if (!in_the_way || tries == START_RETRIES ||
		    (pmr_nmi_watchdog_on() && !watchdog_pausable(live)))
			break;
	}
	if (errnum == EBUSY && start.refusal.reason == PMURING_REASON_BUSY && unreserved &&
	    pmr_nmi_watchdog_on())
		start.refusal.reason = PMURING_REASON_PERF;
	if (errnum && errnum != EINTR)
		return pmr_refusal_explain(&live->run, &start.refusal, errnum, error);
	live->state = errnum ? PMR_LIVE_STARTING : PMR_LIVE_RUNNING;
	live->run.t0_ns = start.t0_ns;
	live->run.t0_realtime_ns = start.t0_realtime_ns;
	return 0;
}

int pmr_live_start(struct pmr_live *live, struct pmr_error *error)
{
	int ret;

	if (live->state >= PMR_LIVE_RUNNING)
		return pmr_fail(error, EALREADY, "a sampler runs only once: open another");
	ret = start_try(live, error);
	if (ret) {
		ioctl(live->device, PMURING_IOC_RESUME_WATCHDOG);
		return ret;
	}
	if (live->state == PMR_LIVE_STARTING)
		return pmr_fail(error, EINTR, "a signal came before the first sample");
	/* An event may have moved off a counter that the firmware uses. */
	for (unsigned int i = 0; i < live->run.nr_streams && !ret; i++)
		ret = pmr_live_read_stream(live, i, error);
	if (pmr_live_watchdog_paused(live))
		pmr_notice(error, "the NMI watchdog is paused until this run ends");
	if (!ret)
		pmr_run_notices(&live->run, error);
	return ret;
}
