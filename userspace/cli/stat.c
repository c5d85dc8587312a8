// SPDX-License-Identifier: MIT
/* pmuring stat prints the rows of a live run. */
#include "api/handle.h"
#include "live/wait.h"
#include "output.h"
#include "session.h"

static int rows_print(struct pmuring *pmuring, struct output *output)
{
	for (;;) {
		int ret = output_pump(output, &tool_error);

		if (ret == -EAGAIN)
			ret = checked(pmuring, pmuring_wait(pmuring, -1));
		else if (ret > 0)
			pmr_live_check_process(pmuring->live);
		else if (!ret)
			return 0;
		if (ret < 0)
			return ret;
	}
}

int cmd_stat(const struct options *options)
{
	struct pmuring_options run = { .flags = PMURING_NO_ROWS };
	struct output *output = NULL;
	struct pmuring *pmuring;
	int ret;

	if (options->regions || !strcmp(options->format, "perfetto"))
		run.flags |= PMURING_MARKERS;
	ret = session_open(&pmuring, options, &run);
	ret = ret ?: output_open(&output, options, pmuring->source, &tool_error);
	ret = ret ?: session_start();
	ret = ret ?: rows_print(pmuring, output);
	ret = ret ? failure_print() : output_finish(output);
	output_close(output);
	return session_close(ret);
}
