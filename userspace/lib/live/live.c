// SPDX-License-Identifier: MIT
/* This file makes the state of a live run, and frees it. */
#include <limits.h>
#include <unistd.h>

#include "base/units.h"
#include "device.h"
#include "live.h"
#include "machine.h"
#include "metrics/passes.h"

int pmr_live_new(struct pmr_live **result, bool load_module, struct pmr_error *error)
{
	struct pmr_live *live = calloc(1, sizeof(*live));
	char host[HOST_NAME_MAX + 1] = "";

	*result = live;
	if (!live)
		return pmr_no_memory(error);
	live->clock_step_ns = pmr_now_ns();
	live->epoll = -1;
	live->process = -1;
	gethostname(host, sizeof(host) - 1);
	live->run.host = strdup(host);
	live->device = pmr_module_open(load_module, error);
	if (live->device < 0)
		return live->device;
	if (!live->run.host)
		return pmr_no_memory(error);
	return pmr_machine_read(&live->run.machine, live->device, error);
}

static void descriptor_close(int fd)
{
	if (fd >= 0)
		close(fd);
}

void pmr_live_close(struct pmr_live *live)
{
	if (!live)
		return;
	for (unsigned int i = 0; i < live->run.nr_streams; i++)
		pmr_mmap_unmap(&live->rings[i]);
	descriptor_close(live->epoll);
	descriptor_close(live->process);
	descriptor_close(live->device);
	pmr_passes_free(live->passes);
	free(live->thaws.list);
	free(live->rings);
	pmr_run_free(&live->run);
	free(live);
}
