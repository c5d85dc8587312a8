// SPDX-License-Identifier: MIT
/* These are the public calls that control a run and hand out its records. */
#include <sys/ioctl.h>
#include <sys/param.h>

#include "handle.h"
#include "live/affinity.h"
#include "live/start.h"
#include "live/wait.h"

static bool is_live(const struct pmuring *pmuring)
{
	return is_open(pmuring) && pmuring->live;
}

static int live_check(struct pmuring *pmuring)
{
	if (!is_open(pmuring))
		return -EBADF;
	return pmuring->live ? 0 : pmr_fail(&pmuring->error, EINVAL, "a capture is no live run");
}

int pmuring_start(struct pmuring *pmuring)
{
	if (!is_open(pmuring))
		return -EBADF;
	return pmuring->live ? pmr_live_start(pmuring->live, &pmuring->error) : 0;
}

int pmuring_wait(struct pmuring *pmuring, int timeout_ms)
{
	int ret = pmr_handle_check_started(pmuring);

	if (ret || !pmuring->live)
		return ret ?: PMURING_WAKE_END;
	ret = pmr_live_wait(pmuring->live, timeout_ms, &pmuring->error);
	return ret == -EINTR ? PMURING_WAKE_DATA : ret;
}

int pmuring_fd(const struct pmuring *pmuring)
{
	return is_live(pmuring) ? pmuring->live->epoll : -EBADF;
}

int pmuring_stop(struct pmuring *pmuring)
{
	int ret = pmr_handle_check_started(pmuring);

	return ret || !pmuring->live ? ret : pmr_live_stop(pmuring->live, &pmuring->error);
}

static void request_send(const struct pmuring *pmuring, unsigned long request)
{
	int saved = errno;

	if (is_live(pmuring) && pmuring->live->state == PMR_LIVE_RUNNING)
		ioctl(pmuring->live->device, request);
	errno = saved;
}

void pmuring_request_stop(const struct pmuring *pmuring)
{
	request_send(pmuring, PMURING_IOC_STOP);
}

void pmuring_request_window(const struct pmuring *pmuring)
{
	if (is_live(pmuring) && pmuring->live->keep_last_ns)
		request_send(pmuring, PMURING_IOC_FREEZE);
}

int pmuring_open_marker(struct pmuring *pmuring)
{
	int ret = live_check(pmuring);

	if (ret)
		return ret;
	ret = ioctl(pmuring->live->device, PMURING_IOC_OPEN_MARKER);
	return ret < 0 ? pmr_fail(&pmuring->error, errno, "cannot set up markers: %m") : ret;
}

int pmuring_pin(struct pmuring *pmuring, pid_t pid)
{
	return live_check(pmuring) ?: pmr_affinity_pin(&pmuring->live->cpus, pid, &pmuring->error);
}

void pmuring_avoid_sampled_cpus(const struct pmuring *pmuring)
{
	if (is_live(pmuring))
		pmr_affinity_avoid(pmuring->run);
}

long pmuring_peek(struct pmuring *pmuring, unsigned int stream,
		  const struct pmuring_record **records)
{
	const void *first = NULL;
	long ret = pmr_handle_check_started(pmuring);

	if (!ret && stream >= pmuring->run->nr_streams)
		ret = pmr_fail(&pmuring->error, EINVAL, "there is no stream %u", stream);
	if (!ret)
		ret = pmuring->source->peek(pmuring->source, stream, &first, &pmuring->error);
	*records = first;
	return ret;
}

int pmuring_consume(struct pmuring *pmuring, unsigned int stream, size_t count)
{
	const struct pmuring_record *records;
	long unread = pmuring_peek(pmuring, stream, &records);

	if (unread < 0 && unread != -EAGAIN)
		return (int)unread;
	if (count > (size_t)MAX(unread, 0))
		return pmr_fail(&pmuring->error, EINVAL,
				"consume no more records than were peeked");
	pmuring->source->consume(pmuring->source, stream, count);
	if (pmuring->live)
		pmr_live_check_process(pmuring->live);
	return 0;
}
