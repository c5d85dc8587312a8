// SPDX-License-Identifier: MIT
/* The script stacks a panel for each column over one time axis. */
#include <math.h>
#include <stdarg.h>
#include <sys/param.h>
#include <time.h>

#include "script.h"
#include "format/label.h"

/* In pixels. */
#define HEADER_HEIGHT 62
#define TITLE_HEIGHT 32
#define PANEL_HEIGHT 112
#define FOOTER_HEIGHT 58
#define LEFT_MARGIN 76
#define RIGHT_MARGIN 28
#define MIN_MARK_WIDTH 3
/* In characters. */
#define TEXT_PANEL_HEIGHT 13
#define TEXT_LEFT_MARGIN 10
#define MAX_LABEL 110

/* Okabe and Ito's colours, which stay apart for colour-blind readers, and a grey. */
static const u32 colours[] = { 0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
			       0x56b4e9, 0xe69f00, 0x000000, 0x888888 };

static const struct {
	const char *name;
	const char *colour;
	char letter;
} marks[NR_MARKS] = {
	[MARK_INCOMPLETE] = { "incomplete", "#f7f3c4", 'I' },
	[MARK_SKEWED] = { "skewed", "#bfe3dc", 'S' },
	[MARK_PAUSED] = { "paused", "#cdc3ea", 'P' },
	[MARK_VOID] = { "void", "#cccccc", '?' },
	[MARK_LATE] = { "late", "#fdd28f", 'L' },
	[MARK_LOST] = { "lost", "#f6a1a8", 'X' },
};

struct script {
	FILE *out;
	const struct figure *figure;
	const struct pmuring_layout *layout;
	const struct canvas *canvas;
	bool text;
	unsigned int height;
	u64 begin_ns; /* from t0 */
	u64 end_ns;
	s64 origin_ns; /* where x is 0 */
	u64 unit_ns;
	double pixel; /* in those units */
	char x_label[MAX_LABEL];
};

/* A panel, or the rows' lengths. */
struct view {
	const char *name;
	const char *suffix;
	const char *unit; /* takes a prefix such as G; NULL for plain numbers */
	const struct trace *traces; /* by scope */
};

/* Writes a string in which gnuplot finds nothing to run or expand: each byte is an escape. */
static void __attribute__((format(printf, 2, 3)))
quote(const struct script *script, const char *format, ...)
{
	FILE *out = script->out;
	char text[MAX_LABEL], printable[LABEL_BYTES(MAX_LABEL)], *end;
	unsigned int width;
	va_list args;
	int length;

	va_start(args, format);
	length = vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	end = put_printable(printable, text, &width);
	fputc('"', out);
	*end = 0;
	for (const char *at = printable; at < end; at++) {
		/* gnuplot copies these two into SVG as they are, where they are not text. */
		if (script->canvas->xml && (!strncmp(at, "&#x", 3) || !strncmp(at, "]]>", 3)))
			fprintf(out, "&#x%x;", *at);
		else
			fprintf(out, "\\%03o", (u8)*at);
	}
	fputs(length < MAX_LABEL ? "\"" : "...\"", out);
}

static double x_of(const struct script *script, u64 ns)
{
	return (double)(s64)(ns - script->origin_ns) / (double)script->unit_ns;
}

static void time_label(struct script *script, const char *unit, u64 origin, const char *clock)
{
	time_t seconds = (time_t)(origin / NSEC_PER_SEC);
	char text[PMURING_TIME_SIZE];
	struct tm date;

	if (clock && !strcmp(clock, "realtime")) {
		strftime(text, sizeof(text), "%F %T", gmtime_r(&seconds, &date));
		snprintf(script->x_label, MAX_LABEL, "%s after %s.%06llu UTC", unit, text,
			 origin % NSEC_PER_SEC / NSEC_PER_USEC);
	} else if (clock || origin) {
		snprintf(script->x_label, MAX_LABEL, "%s after %s %s", unit,
			 pmuring_time_text(origin, text),
			 clock ? "on the monotonic clock" : "into the run");
	} else {
		snprintf(script->x_label, MAX_LABEL, "%s into the run", unit);
	}
}

/* A short stretch far into a run counts from a round time, or its labels would be all digits. */
static void time_axis_choose(struct script *script, const char *clock)
{
	const struct pmuring_description *run = script->figure->run;
	u64 base = clock ? run->t0_ns : 0;
	u64 span, round = NSEC_PER_USEC, origin = 0;
	const char *unit;

	if (clock && !strcmp(clock, "realtime"))
		base = pmuring_realtime_base(script->figure->pmuring, script->figure->begin_ns);
	script->begin_ns = script->figure->begin_ns;
	script->end_ns = script->figure->end_ns;
	/* The baseline is read a little after t0, and the axis should still show its 0. */
	if (script->begin_ns < (script->end_ns - script->begin_ns) / 100)
		script->begin_ns = 0;
	span = MAX(script->end_ns - script->begin_ns, 1);
	script->end_ns = script->begin_ns + span;
	if (span >= 2 * NSEC_PER_SEC) {
		script->unit_ns = NSEC_PER_SEC;
		unit = "seconds";
	} else {
		script->unit_ns = span >= 2 * NSEC_PER_MSEC ? NSEC_PER_MSEC : NSEC_PER_USEC;
		unit = span >= 2 * NSEC_PER_MSEC ? "milliseconds" : "microseconds";
	}
	while (round < span && round < NSEC_PER_SEC * NSEC_PER_SEC)
		round *= 10;
	if (clock || script->begin_ns / 200 > span)
		origin = (base + script->begin_ns) / round * round;
	script->pixel = (double)span / (double)script->unit_ns / script->canvas->width;
	script->origin_ns = (s64)(origin - base);
	time_label(script, unit, origin, clock);
}

/* Each stretch is made wide enough to see, and those that then touch are joined. */
static void marks_write(const struct script *script, enum mark mark)
{
	const struct trace *trace = &script->figure->marks[mark];
	double pixel = script->pixel;
	double least = script->text ? 0 : MIN_MARK_WIDTH * pixel / 2;

	fprintf(script->out, "$%s << end\n", marks[mark].name);
	for (unsigned int i = 0; i < trace->count;) {
		double begin = x_of(script, trace->buckets[i].first.begin_ns), end = begin, middle;

		for (; i < trace->count &&
		       x_of(script, trace->buckets[i].first.begin_ns) <= end + pixel;
		     i++)
			end = MAX(end, x_of(script, trace->buckets[i].last.end_ns));
		middle = (begin + end) / 2;
		if (!script->text) {
			fprintf(script->out, "%.10g %.10g\n", middle, MAX(end - middle, least));
			continue;
		}
		for (int step = 0; step <= (int)((end - begin) / pixel); step++)
			fprintf(script->out, "%.10g\n", begin + step * pixel);
	}
	fputs("end\n", script->out);
}

/* A row is level, and one that is too short for that to show needs only one point. */
static void step_write(const struct script *script, const struct step *step)
{
	double begin = x_of(script, step->begin_ns), end = x_of(script, step->end_ns);

	if (end - begin < script->pixel / 2)
		fprintf(script->out, "%.10g %.7g\n", (begin + end) / 2, step->value);
	else
		fprintf(script->out, "%.10g %.7g\n%.10g %.7g\n", begin, step->value, end,
			step->value);
}

static void trace_write(const struct script *script, const struct trace *trace)
{
	for (unsigned int i = 0; i < trace->count; i++) {
		const struct bucket *bucket = &trace->buckets[i];
		bool rises = bucket->min.end_ns < bucket->max.end_ns;
		const struct step *steps[] = { &bucket->first, rises ? &bucket->min : &bucket->max,
					       rises ? &bucket->max : &bucket->min, &bucket->last };

		if (i && bucket->after_gap)
			fputc('\n', script->out);
		for (unsigned int j = 0; j < ARRAY_SIZE(steps); j++) {
			if (!j || steps[j]->end_ns != steps[j - 1]->end_ns)
				step_write(script, steps[j]);
		}
	}
	fputs("e\n", script->out);
}

static void tick_write(FILE *out, double value, double top, const char *unit)
{
	static const char *const prefixes[] = { "n", "µ", "m", "", "k", "M", "G", "T" };
	int power = MAX(-3, MIN((int)floor(log10(top) / 3), 4));

	/* Nobody speaks of millicycles. */
	if (!unit || !value || (power < 0 && !*unit))
		fprintf(out, "'%.4g' %.7g", value, value);
	else
		fprintf(out, "'%.4g%s%s%s' %.7g", value / pow(1000, power),
			power || *unit ? " " : "", prefixes[power + 3], unit, value);
}

/* The axis always holds zero, so that noise on a steady rate looks as small as it is. */
static void value_axis_write(const struct script *script, const struct view *view)
{
	double min = 0, max = 0, step;

	for (unsigned int i = 0; i < script->layout->nr_scopes; i++) {
		for (unsigned int j = 0; j < view->traces[i].count; j++) {
			min = MAX(MIN(min, view->traces[i].buckets[j].min.value), -1e300);
			max = MIN(MAX(max, view->traces[i].buckets[j].max.value), 1e300);
		}
	}
	if (max - min < 1e-300)
		max = 1;
	step = pow(10, floor(log10((max - min) / 2)));
	step *= (max - min) / step > 10 ? 5 : (max - min) / step > 4.5 ? 2 : 1;
	fprintf(script->out, "set yrange [%.7g:%.7g]\nset ytics (",
		min - (script->text ? 0 : (max - min) * 0.03), max + (max - min) * 0.12);
	for (int i = (int)ceil(min / step), first = i; i * step <= max + (max - min) * 0.12; i++) {
		fputs(i > first ? ", " : "", script->out);
		tick_write(script->out, i * step, MAX(max, -min) * 1.12, view->unit);
	}
	fputs(")\n", script->out);
}

static double screen_y(const struct script *script, unsigned int from_top)
{
	return 1 - (double)from_top / script->height;
}

/* More lines than colours go from dark blue to light green, in the order of their scopes. */
static u32 line_colour(unsigned int line, unsigned int nr_lines)
{
	u32 share;

	if (nr_lines <= ARRAY_SIZE(colours))
		return colours[line];
	share = 160 * line / (nr_lines - 1);
	return (20 + share * 3 / 4) << 16 | (50 + share) << 8 | (140 - share / 4);
}

/* @first and @last name the ends of the @nr_lines scopes that have any value. */
static void frame_write(const struct script *script, const struct view *view, unsigned int index,
			unsigned int nr_lines, const char *first, const char *last)
{
	unsigned int top = HEADER_HEIGHT + index * (TITLE_HEIGHT + PANEL_HEIGHT) + TITLE_HEIGHT;
	char note[MAX_LABEL] = "";
	FILE *out = script->out;

	if (!nr_lines)
		strcpy(note, " (no value)");
	else if (nr_lines > ARRAY_SIZE(colours))
		snprintf(note, sizeof(note), " (%.40s to %.40s%s)", first, last,
			 script->text ? "" : ", dark to light");
	else if (nr_lines == 1 && strcmp(first, "system") != 0)
		snprintf(note, sizeof(note), " (%.40s)", first);
	fputs(script->text ? "print " : "set label 1 ", out);
	quote(script, "%s%s%s", view->name, view->suffix, note);
	if (script->text)
		fputs("\nset key tmargin right horizontal samplen 2 reverse Left\n", out);
	else
		fprintf(out,
			" at graph 0, screen %f font ':Bold'\n"
			"set tmargin at screen %f\nset bmargin at screen %f\n"
			"set key at graph 1, screen %f right center horizontal maxrows 1 samplen 1.5 reverse Left\n",
			screen_y(script, top - 11), screen_y(script, top),
			screen_y(script, top + PANEL_HEIGHT), screen_y(script, top - 11));
	if (nr_lines < 2 || nr_lines > ARRAY_SIZE(colours))
		fputs("unset key\n", out);
}

static void shades_write(const struct script *script)
{
	for (unsigned int i = 0; i < NR_MARKS; i++) {
		if (!script->figure->marks[i].count)
			continue;
		fprintf(script->out, ", $%s using ", marks[i].name);
		if (script->text)
			fprintf(script->out, "1:(1) axes x1y2 with points pt '%c' notitle",
				marks[i].letter);
		else
			fprintf(script->out,
				"1:(0.5):2:(0.5) axes x1y2 with boxxyerror fc '%s' notitle",
				marks[i].colour);
	}
}

static void view_write(const struct script *script, const struct view *view, unsigned int index)
{
	unsigned int nr_lines = 0, line = 0;
	FILE *out = script->out;
	const char *first = "", *last = "";

	for (unsigned int i = 0; i < script->layout->nr_scopes; i++) {
		if (!view->traces[i].count)
			continue;
		last = script->layout->scopes[i]->name;
		first = nr_lines++ ? first : last;
	}
	frame_write(script, view, index, nr_lines, first, last);
	value_axis_write(script, view);
	fputs("plot NaN notitle", out);
	shades_write(script);
	for (unsigned int i = 0; i < script->layout->nr_scopes; i++) {
		if (!view->traces[i].count)
			continue;
		if (script->text)
			fprintf(out, ", '-' with lines lt %u title ", ++line);
		else
			fprintf(out, ", '-' with lines lw 1.3 lc '#%06x' title ",
				line_colour(line++, nr_lines));
		quote(script, "%s", script->layout->scopes[i]->name);
	}
	fputc('\n', out);
	for (unsigned int i = 0; i < script->layout->nr_scopes; i++) {
		if (view->traces[i].count)
			trace_write(script, &view->traces[i]);
	}
	/* Text ends in no line end, and a picture's next panel would draw the header again. */
	fputs(script->text ? "print ''\n" : "unset label\nunset object\n", out);
}

static void legend_write(const struct script *script)
{
	const struct figure *figure = script->figure;
	double width = script->canvas->width, x = width - RIGHT_MARGIN;
	FILE *out = script->out;

	for (int i = NR_MARKS - 1; i >= 0; i--) {
		char text[MAX_LABEL];

		if (!figure->marks[i].count)
			continue;
		if (i == MARK_LATE)
			snprintf(text, sizeof(text), "late: %llu tick%s missed", figure->missed,
				 figure->missed == 1 ? "" : "s");
		else if (i == MARK_LOST)
			snprintf(text, sizeof(text), "lost: %llu tick%s", figure->lost,
				 figure->lost == 1 ? "" : "s");
		else
			snprintf(text, sizeof(text), "%s", marks[i].name);
		if (script->text) {
			fprintf(out, "print '%c %s'\n", marks[i].letter, text);
			continue;
		}
		x -= 7.5 * (double)strlen(text) + 12;
		fprintf(out, "set label %d '%s' at screen %f, %f\n", 10 + i, text, (x + 12) / width,
			screen_y(script, 46));
		fprintf(out,
			"set object rectangle from screen %f, %f to screen %f, %f fc '%s' fs solid noborder noclip\n",
			(x - 8) / width, screen_y(script, 53), (x + 6) / width,
			screen_y(script, 39), marks[i].colour);
		x -= 22;
	}
}

static void header_write(const struct script *script)
{
	const struct pmuring_description *run = script->figure->run;
	time_t seconds = (time_t)(run->t0_realtime_ns / NSEC_PER_SEC);
	char interval[PMURING_TIME_SIZE], start[PMURING_TIME_SIZE];
	FILE *out = script->out;
	struct tm date;

	strftime(start, sizeof(start), "%F %T", gmtime_r(&seconds, &date));
	fputs(script->text ? "print " : "set label 2 ", out);
	quote(script, "%s%s%s", run->host, run->command ? ": " : "", run->command ?: "");
	if (!script->text)
		fprintf(out, " at graph 0, screen %f font ':Bold,13'", screen_y(script, 22));
	fputs(script->text ? "\nprint " : "\nset label 3 ", out);
	quote(script, "sampled every %s from %s UTC", pmuring_time_text(run->interval_ns, interval),
	      start);
	if (!script->text)
		fprintf(out, " at graph 0, screen %f tc '#555555'", screen_y(script, 46));
	fputc('\n', out);
	legend_write(script);
	if (script->text)
		fputs("print ''\n", out);
}

static void style_write(const struct script *script)
{
	const struct canvas *canvas = script->canvas;
	FILE *out = script->out;

	fprintf(out, "set encoding utf8\nset terminal %s noenhanced size %u,%u\n", canvas->terminal,
		canvas->width, script->height);
	fprintf(out, "set xrange [%.10g:%.10g]\nset y2range [0:1]\n",
		x_of(script, script->begin_ns), x_of(script, script->end_ns));
	fputs("set border 3\nset tics nomirror out scale 0.5\n", out);
	if (script->text) {
		fprintf(out, "set print '-'\nset lmargin %u\nset format x '%%.10g'\n",
			TEXT_LEFT_MARGIN);
		return;
	}
	fprintf(out,
		"set lmargin at screen %f\nset rmargin at screen %f\nset format x ''\n"
		"set border 3 lc '#888888'\nset tics tc '#333333'\n"
		"set grid back lt 1 lc '#e8e8e8'\nset style fill solid noborder\n",
		(double)LEFT_MARGIN / canvas->width, 1 - (double)RIGHT_MARGIN / canvas->width);
}

static struct view view_of(const struct figure *figure, unsigned int index)
{
	const struct pmuring_layout *layout = figure->layout;
	const struct panel *panel = &figure->panels[index];
	const char *name;

	if (index == figure->nr_panels)
		return (struct view){ "row length", "", "s", figure->lengths };
	name = layout->columns[panel->column]->name;
	if (panel->column >= layout->nr_counts)
		return (struct view){ name, "", NULL, panel->traces };
	return (struct view){ name, " per second",
			      layout->columns[panel->column]->energy ? "W" : "", panel->traces };
}

void script_write(FILE *out, const struct figure *figure, const struct canvas *canvas,
		  const char *clock)
{
	/* A stall need not change any rate, so the rows' lengths get a panel when there is one. */
	unsigned int nr_views = figure->nr_panels + (figure->missed || figure->lost);
	struct script script = { out, figure, figure->layout, canvas, canvas->text };

	script.height = script.text ? TEXT_PANEL_HEIGHT :
				      HEADER_HEIGHT + nr_views * (TITLE_HEIGHT + PANEL_HEIGHT) +
					      FOOTER_HEIGHT;
	time_axis_choose(&script, clock);
	style_write(&script);
	for (unsigned int i = 0; i < NR_MARKS; i++)
		marks_write(&script, i);
	if (!script.text)
		fputs("set multiplot\n", out);
	header_write(&script);
	for (unsigned int i = 0; i < nr_views; i++) {
		struct view view = view_of(figure, i);

		if (i == nr_views - 1)
			fprintf(out, "set format x '%%.10g'\nset xlabel '%s'\n", script.x_label);
		view_write(&script, &view, i);
	}
	if (!script.text)
		fputs("unset multiplot\n", out);
}
