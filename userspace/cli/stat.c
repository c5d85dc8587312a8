// SPDX-License-Identifier: MIT
/* pmuring stat prints the rows of a live run. */
#include "output.h"
#include "session.h"

int cmd_stat(const struct options *options)
{
	struct pmuring_options run;
	struct pmuring *pmuring;
	struct output output;
	int ret;

	output_choose(&output, options, &run);
	ret = session_open(&pmuring, options, &run);
	ret = ret ?: output_open(&output, pmuring);
	ret = ret ?: session_start();
	ret = ret ?: output_write(&output);
	ret = ret ? failure_print() : output_finish(&output);
	output_close(&output);
	return session_close(ret);
}
