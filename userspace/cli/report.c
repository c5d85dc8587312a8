// SPDX-License-Identifier: MIT
/* pmuring report prints the rows of a capture, by the same path as stat. */
#include <signal.h>
#include <unistd.h>

#include "input.h"
#include "output.h"

static int report_write(struct input *input, struct output *output, const struct options *options)
{
	int ret;

	/* Rows that scroll past are progress enough. */
	if (options->output || !isatty(STDOUT_FILENO) || options->total || options->regions)
		input_progress_begin(input);
	ret = output_write(output);
	input_progress_end(input);
	if (ret)
		return failure_print();
	ret = output_finish(output);
	return input_check(input) ? failure_print() : ret;
}

int cmd_report(const struct options *options)
{
	struct pmuring_options rows;
	struct output output;
	struct input input;
	int status;

	signal(SIGXFSZ, SIG_IGN);
	output_choose(&output, options, &rows);
	if (input_open(&input, options, &rows) || output_open(&output, input.pmuring))
		status = failure_print();
	else
		status = report_write(&input, &output, options);
	output_close(&output);
	input_close(&input);
	return status;
}
