// SPDX-License-Identifier: MIT
/* pmuring report: a capture in, text out, by the same path as stat. */
#include <signal.h>
#include <unistd.h>

#include "api/handle.h"
#include "input.h"
#include "output.h"

static int report_write(struct input *input, struct output *output, const struct options *options,
			struct pmr_error *error)
{
	int ret;

	/* Rows that scroll past are progress enough. */
	if (options->output || !isatty(STDOUT_FILENO) || options->total || options->regions)
		input_progress_begin(input);
	do
		ret = output_pump(output, error);
	while (ret > 0);
	input_progress_end(input);
	if (ret)
		return failure_print();
	ret = output_finish(output);
	return input_check(input) ? failure_print() : ret;
}

int cmd_report(const struct options *options)
{
	struct pmuring_options rows = { .flags = PMURING_NO_ROWS };
	struct output *output = NULL;
	struct input input;
	int status;

	signal(SIGXFSZ, SIG_IGN);
	if (input_open(&input, options, &rows) ||
	    output_open(&output, options, input.pmuring->source, &tool_error))
		status = failure_print();
	else
		status = report_write(&input, output, options, &tool_error);
	output_close(output);
	input_close(&input);
	return status;
}
