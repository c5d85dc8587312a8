// SPDX-License-Identifier: GPL-2.0
/*
 * Every allocation and every copy, from open to the first marker, fails in turn.
 * run-debug: vm -m snbep -c 2 --allow "kmemleak: Cannot allocate a scan area"
 */
#include "rig.h"

static struct rig rig;

/* Returns whether the failure that was asked for has happened. */
static bool attempt(int fail_nth, int nth, const struct rig *model, int *error)
{
	struct pmuring_region region = { .name = "loop" };
	char text[16];
	int marker;

	rig.config = model->config;
	rig.config.events = (uintptr_t)model->events;
	rig.streams[0].ring = NULL;
	if (pwrite(fail_nth, text, sprintf(text, "%d", nth), 0) < 0)
		err(1, "fail-nth");

	rig.fd = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	*error = rig.fd < 0 ? errno : rig_start(&rig);
	marker = *error ? -1 : ioctl(rig.fd, PMURING_IOC_OPEN_MARKER);
	if (!*error && (marker < 0 || ioctl(marker, PMURING_IOC_ADD_REGION, &region)))
		*error = errno;

	if (pread(fail_nth, text, sizeof(text), 0) < 0 || pwrite(fail_nth, "0", 1, 0) < 0)
		text[0] = '0';
	close(marker);
	rig_close(&rig);
	memset(rig.streams, 0, sizeof(rig.streams));
	return text[0] == '0';
}

TEST(each_failure_is_reported_and_leaves_nothing)
{
	int fail_nth = open("/proc/thread-self/fail-nth", O_RDWR), error, refused = 0;
	char *before = rig_registers();
	static struct rig model;

	if (fail_nth < 0)
		SKIP(return, "needs a kernel with fault injection");
	ASSERT_TRUE(write_text("/sys/kernel/debug/failslab/ignore-gfp-wait", "0"));
	ASSERT_TRUE(write_text("/sys/kernel/debug/fail_page_alloc/ignore-gfp-wait", "0"));
	ASSERT_TRUE(write_text("/sys/kernel/debug/fail_page_alloc/min-order", "0"));
	write_text("/sys/kernel/debug/failslab/verbose", "0");
	write_text("/sys/kernel/debug/fail_page_alloc/verbose", "0");
	write_text("/sys/kernel/debug/fail_usercopy/verbose", "0");

	rig_open(&model, 0, 10 * MS);
	rig_add(&model, "pcu", 0);
	model.config.flags = PMURING_CONFIG_TASK;
	model.config.pid = getpid();
	model.config.ring_records = 16;
	model.config.marker_records = 16;

	for (int nth = 1; attempt(fail_nth, nth, &model, &error); nth++) {
		ASSERT_TRUE(!error || error == ENOMEM || error == EFAULT)
		TH_LOG("failure %d gave %s", nth, strerror(error));
		ASSERT_TRUE(rig_left_nothing(before));
		refused += !!error;
	}
	EXPECT_EQ(0, error);
	EXPECT_LT(30, refused);
}

TEST_HARNESS_MAIN
