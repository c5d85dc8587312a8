// SPDX-License-Identifier: MIT
/* This file waits on a run, takes a flight recorder's windows, and stops the run. */
#include <poll.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/units.h"
#include "start.h"
#include "wait.h"

static int window_thaw(struct pmr_live *live, struct pmr_error *error)
{
	struct pmuring_status status = {};

	if (ioctl(live->device, PMURING_IOC_THAW))
		return pmr_fail(error, errno, "cannot resume the flight recorder: %m");
	ioctl(live->device, PMURING_IOC_GET_STATUS, &status);
	return pmr_thaws_add(&live->thaws, pmr_now_ns(), status.markers_lost, error);
}

/* Completes the run's description, now that the rings stand still. */
static void run_conclude(struct pmr_live *live)
{
	struct pmuring_status status = {};
	struct pmr_run *run = &live->run;

	ioctl(live->device, PMURING_IOC_GET_STATUS, &status);
	run->markers_outside = status.markers_outside;
	run->markers_lost = status.markers_lost;
	if (!live->keep_last_ns)
		return;
	pmr_window_seek(live->rings, run, live->keep_last_ns, status.frozen);
	run->markers_lost = pmr_thaws_markers_lost(&live->thaws, run->t0_ns + run->from_ns);
}

int pmr_live_stop(struct pmr_live *live, struct pmr_error *error)
{
	if (live->state == PMR_LIVE_STOPPED)
		return 0;
	if (TEMP_FAILURE_RETRY(ioctl(live->device, PMURING_IOC_STOP)))
		return pmr_fail(error, errno, "cannot stop the sampler: %m");
	live->state = PMR_LIVE_STOPPED;
	run_conclude(live);
	if (pmr_live_watchdog_paused(live))
		pmr_notice(error, "the NMI watchdog stays paused until the other runs have ended");
	return 0;
}

static bool window_take(struct pmr_live *live)
{
	struct pmuring_status status = {};

	ioctl(live->device, PMURING_IOC_GET_STATUS, &status);
	/* Whoever froze the rings, they are still only once our own FREEZE has returned. */
	live->frozen = status.frozen && !ioctl(live->device, PMURING_IOC_FREEZE);
	if (live->frozen)
		run_conclude(live);
	return live->frozen;
}

int pmr_live_wait(struct pmr_live *live, int timeout_ms, struct pmr_error *error)
{
	struct epoll_event events[2];
	int count = 0, ret = live->frozen ? window_thaw(live, error) : 0;

	if (ret)
		return ret;
	live->frozen = false;
	if (live->state == PMR_LIVE_STOPPED)
		return PMURING_WAKE_END;
	if (!live->hung_up)
		count = epoll_wait(live->epoll, events, ARRAY_SIZE(events),
				   timeout_ms < 0 ? live->wait_limit_ms : timeout_ms);
	if (count < 0 && errno != EINTR)
		return pmr_fail(error, errno, "cannot wait for the sampler: %m");
	for (int i = 0; i < count; i++)
		if (events[i].data.fd == live->process || (events[i].events & EPOLLHUP))
			live->hung_up = true;

	if (live->keep_last_ns && window_take(live))
		return PMURING_WAKE_WINDOW;
	if (!live->hung_up)
		return count < 0 ? -EINTR : PMURING_WAKE_DATA;
	return pmr_live_stop(live, error) ?: PMURING_WAKE_END;
}

void pmr_live_check_process(struct pmr_live *live)
{
	struct pollfd process = { live->process, POLLIN };
	u64 now_ns;

	if (live->process < 0)
		return;
	now_ns = pmr_now_ns();
	if (now_ns - live->process_checked_ns < PMURING_MAX_CHECK_NS)
		return;
	live->process_checked_ns = now_ns;
	/* The rest follows at the wait that comes once the rings are empty. */
	if (poll(&process, 1, 0) > 0)
		ioctl(live->device, PMURING_IOC_STOP);
}
