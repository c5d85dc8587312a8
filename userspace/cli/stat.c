// SPDX-License-Identifier: MIT
#include "output.h"
#include "session.h"

static int rows_print(struct session *session, struct output *output, struct pmr_error *error)
{
	for (;;) {
		int ret = output_pump(output, error);

		if (ret == -EAGAIN)
			ret = session_wait(session, error);
		else if (ret > 0)
			session_check_process(session);
		else if (!ret)
			return 0;
		if (ret < 0)
			return ret;
	}
}

int cmd_stat(const struct options *options)
{
	unsigned int flags = SESSION_PROMPT;
	struct output *output = NULL;
	struct session *session;
	int ret;

	if (options->regions || !strcmp(options->format, "perfetto"))
		flags |= SESSION_MARKERS;
	if (output_owns_stdout(options))
		flags |= SESSION_OWNS_STDOUT;

	ret = session_open(&session, options, flags, &tool_error);
	if (!ret)
		ret = output_open(&output, options, session_source(session), &tool_error);
	if (!ret)
		ret = session_start(session, &tool_error);
	if (!ret)
		ret = rows_print(session, output, &tool_error);
	ret = ret ? failure_print() : output_finish(output);
	output_close(output);
	return session_close(session, ret);
}
