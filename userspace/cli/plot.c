// SPDX-License-Identifier: MIT
/* pmuring plot has gnuplot draw the rows of a capture. */
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "destination.h"
#include "input.h"
#include "plot/script.h"

#define PICTURE_WIDTH 1200
#define TEXT_WIDTH 100
#define MIN_TEXT_WIDTH 40

static const struct canvas canvases[] = {
	{ ".png", "pngcairo font 'sans,10' background '#ffffff'", PICTURE_WIDTH },
	{ ".svg", "svg font 'sans-serif,13' background '#ffffff'", PICTURE_WIDTH, .xml = true },
	{ ".txt", "dumb nofeed", TEXT_WIDTH, .text = true },
};

static int canvas_choose(struct canvas *canvas, const char *path)
{
	const char *extension = path ? strrchr(path, '.') : ".txt";
	struct winsize size;

	for (unsigned int i = 0; extension && i < ARRAY_SIZE(canvases); i++) {
		if (strcasecmp(extension, canvases[i].extension) != 0)
			continue;
		*canvas = canvases[i];
		if (!path && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) && size.ws_col)
			canvas->width = MAX(size.ws_col - 1, MIN_TEXT_WIDTH);
		return 0;
	}
	return fail(EINVAL, "%s names no kind of picture", path);
}

static int column_refuse(const struct pmuring_layout *layout, const char *text)
{
	fail(ENOENT, "the capture has no column '%.*s'; choose from", (int)strcspn(text, ","),
	     text);
	for (unsigned int i = 0; i < layout->nr_counts + layout->nr_metrics; i++)
		fail(ENOENT, "%s%s %s", failure_text(), i ? "," : "", layout->columns[i]->name);
	return -ENOENT;
}

/* A name may hold commas, so the longest that @text begins with wins. Returns its length. */
static size_t column_match(const struct pmuring_layout *layout, const char *text,
			   unsigned int *column)
{
	size_t longest = 0;

	for (unsigned int i = 0; i < layout->nr_counts + layout->nr_metrics; i++) {
		const char *name = layout->columns[i]->name;
		size_t length = strlen(name);

		if (strncasecmp(text, name, length) != 0 ||
		    !strchr(",", text[length + strspn(text + length, " ")]))
			continue;
		if (length > longest || (length == longest && !strncmp(text, name, length))) {
			longest = length;
			*column = i;
		}
	}
	return longest;
}

static int panels_name(struct figure *figure, const char *text)
{
	int err = 0;

	for (text += strspn(text, ", "); !err && *text; text += strspn(text, ", ")) {
		unsigned int column = 0;
		size_t length = column_match(figure->layout, text, &column);

		err = length ? figure_choose(figure, column) : column_refuse(figure->layout, text);
		text += length;
	}
	return err;
}

/* The panels are the columns that -e names and -M adds, or all of them without -e. */
static int panels_choose(struct figure *figure, const struct input *input,
			 const struct options *options)
{
	const struct pmuring_layout *layout = figure->layout;
	int err = 0;

	for (unsigned int i = 0; !err && i < options->nr_events; i++)
		err = panels_name(figure, options->events[i]);
	if (!figure->nr_panels) {
		for (unsigned int i = 0; !err && i < layout->nr_counts + layout->nr_metrics; i++)
			err = figure_choose(figure, i);
	}
	for (unsigned int i = pmuring_describe(input->pmuring)->nr_recorded_metrics;
	     !err && i < layout->nr_metrics; i++)
		err = panels_name(figure, layout->columns[layout->nr_counts + i]->name);
	if (!err && !figure->nr_panels)
		return fail(ENOENT, "%s has no column to draw; add one with -M", input->name);
	return err;
}

/* Both ends are descriptors, so no file's name ever passes through gnuplot's hands. */
static int gnuplot_run(int script, int picture)
{
	/* The script is named as a file since, left to itself, gnuplot reads its standard input a byte at a time. */
	static char *const argv[] = { "gnuplot", "--default-settings", "/dev/stdin", NULL };
	posix_spawn_file_actions_t actions;
	int err, status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	err = posix_spawn_file_actions_adddup2(&actions, script, STDIN_FILENO);
	err = err ?: posix_spawn_file_actions_adddup2(&actions, picture, STDOUT_FILENO);
	err = err ?: posix_spawnp(&pid, argv[0], &actions, NULL, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (err)
		return fail(err, "cannot run gnuplot: %s; install it (on Debian, gnuplot-nox)",
			    strerror(err));
	if (waitpid(pid, &status, 0) < 0 || status)
		return fail(
			EIO,
			"gnuplot could not draw the picture; it must be version 5.2 or later, with cairo for PNG");
	return 0;
}

/* The file is written only now, so that a failure leaves an older picture as it was. */
static int picture_save(int picture, const char *path)
{
	enum destination_kind kind = DESTINATION_INHERITED;
	int fd = path ? destination_open(path, &kind) : STDOUT_FILENO;
	int err;

	if (fd < 0 || destination_empty(fd, kind) || lseek(picture, 0, SEEK_SET))
		err = -errno;
	else
		err = fd_copy(picture, fd);
	if (path && fd >= 0 && close(fd) && !err)
		err = -errno;
	if (err)
		return fail(-err, "cannot write %s: %s", path ?: "to standard output",
			    strerror(-err));
	return 0;
}

static int figure_draw(const struct figure *figure, const struct canvas *canvas,
		       const struct options *options)
{
	int picture = memfd_create("picture", MFD_CLOEXEC);
	FILE *script = fdopen(memfd_create("script", MFD_CLOEXEC), "w");
	int err;

	if (script)
		script_write(script, figure, canvas, options->clock);
	if (picture < 0 || !script || fseek(script, 0, SEEK_SET) || ferror(script))
		err = fail(errno, "cannot prepare gnuplot's input: %m");
	else
		err = gnuplot_run(fileno(script), picture);
	err = err ?: picture_save(picture, options->output);
	if (script)
		fclose(script);
	if (picture >= 0)
		close(picture);
	return err;
}

/* An axis has one scale, so it cannot be the wall clock's on both sides of a jump. */
static int clock_check(const struct figure *figure, const char *clock)
{
	const struct pmuring_clock_step *step;
	char time[PMURING_TIME_SIZE];

	if (!clock || strcmp(clock, "realtime") != 0)
		return 0;
	for (unsigned int i = 0; (step = pmuring_get_clock_step(figure->pmuring, i)); i++) {
		u64 step_ns = step->time_ns - figure->run->t0_ns;

		if (step_ns > figure->begin_ns && step_ns < figure->end_ns)
			return fail(
				EINVAL,
				"the wall clock jumped %s into the run; draw one side with --from or --to, or leave out --clock",
				pmuring_time_text(step_ns, time));
	}
	return 0;
}

static int plot_rows(struct input *input, const struct options *options)
{
	struct figure figure = { input->pmuring, pmuring_describe(input->pmuring),
				 pmuring_get_layout(input->pmuring) };
	struct canvas canvas = {};
	int err = canvas_choose(&canvas, options->output);

	err = err ?: panels_choose(&figure, input, options);
	input_progress_begin(input);
	err = err ?: figure_fill(&figure, canvas.width);
	input_progress_end(input);
	err = err ?: clock_check(&figure, options->clock);
	if (!err && figure.end_ns)
		err = figure_draw(&figure, &canvas, options);
	if (!err)
		pmuring_list_shortfalls(input->pmuring, note_from_library, NULL);
	err = err ?: input_check(input);
	if (!err && !figure.end_ns)
		err = fail(ENODATA, "%s has no rows to draw%s", input->name,
			   options->run.from_ns || options->run.to_ns ? " between --from and --to" :
									"");
	else if (!err && figure.marks[MARK_VOID].count)
		err = fail(EIO, "some samples are void, and are left out of the picture");
	figure_free(&figure);
	return err;
}

int cmd_plot(const struct options *options)
{
	struct pmuring_options rows = options->run;
	struct input input;
	int err;

	rows.flags |= PMURING_RATES;
	err = input_open(&input, options, &rows);
	/* If its parent ignored SIGCHLD, gnuplot's status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN);
	err = err ?: plot_rows(&input, options);
	input_close(&input);
	return err ? failure_print() : 0;
}
