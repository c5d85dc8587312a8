// SPDX-License-Identifier: MIT
/* This file cuts a list of events at its commas, opens perf's {groups} and reads each @FILE. */
#include <stdio.h>
#include <stdlib.h>

#include "split.h"
#include "syntax.h"
#include "text_file.h"

#define MAX_LIST (1 << 20) /* One list, or one @FILE, may have this many bytes. */
#define SEPARATORS ",;\t"
#define NO_BREAK_SPACE "\xc2\xa0"

struct splitter {
	pmr_item_fn *each;
	void *context;
	struct pmr_error *error;
	unsigned int count;
	bool in_file;
};

/*
 * pcm-raw's events have no closing slash, so in "core/config=1,core/config=2" the second
 * slash opens another event. A term follows it, where a closing one has only modifiers.
 */
static bool opens_event(const char *slash)
{
	return slash[1 + strcspn(slash + 1, SEPARATORS ":=}")] == '=';
}

/* Returns where the event at @text ends, which is at a separator outside slashes and quotes. */
static char *event_end(char *text)
{
	bool inside = false, quoted = false;
	char *comma = NULL;

	for (; *text; text++) {
		quoted ^= inside && *text == '\'';
		if (quoted)
			continue;
		if (*text == '/' && inside && comma && opens_event(text))
			return comma;
		if (*text == '/')
			inside = !inside;
		else if (*text == ';' || *text == '}' || (strchr(SEPARATORS, *text) && !inside))
			break;
		else if (strchr(SEPARATORS, *text))
			comma = text;
	}
	return text;
}

static int event_give(struct splitter *splitter, char *event, const char *modifiers)
{
	char joined[PMR_MAX_EVENT_TEXT + 2];

	event = pmr_trim(event);
	if (!*event)
		return 0;
	splitter->count++;
	/* An event that is cut short here is still over the limit, and will be refused. */
	snprintf(joined, sizeof(joined), "%s%s", event, modifiers);
	return splitter->each(splitter->context, joined, splitter->error);
}

/* All events are counted together anyway, so a group only shares out its modifiers. */
static int group_split(struct splitter *splitter, char **text)
{
	char *member = *text + 1, *close = strchr(member, '}'), *end, *modifiers;
	int err = 0;

	if (!close)
		return pmr_fail(splitter->error, EINVAL, "a group of events has no closing brace");
	*close = '\0';
	end = close + 1 + strcspn(close + 1, SEPARATORS);
	*text = *end ? end + 1 : end;
	*end = '\0';
	modifiers = pmr_trim(close + 1);
	if (*modifiers && *modifiers != ':')
		return pmr_fail(splitter->error, EINVAL,
				"a comma is missing after a group's brace");

	for (; !err && member < close; member = end + 1) {
		end = event_end(member);
		*end = '\0';
		err = event_give(splitter, member, modifiers);
	}
	return err;
}

static int file_split(struct splitter *splitter, const char *path);

static int line_split(struct splitter *splitter, char *text)
{
	int err = 0;

	while (!err && *(text += strspn(text, " \t"))) {
		char *item = text, *end;

		if (*item == '{') {
			err = group_split(splitter, &text);
			continue;
		}
		if (*item == '"') {
			/* Spreadsheets and shell scripts quote a list that has commas. */
			end = strchr(++item, '"');
			if (!end)
				return pmr_fail(splitter->error, EINVAL, "a quote is not closed");
			*end = '\0';
			text = end + 1;
			err = line_split(splitter, item);
			continue;
		}
		end = *item == '@' ? strchrnul(item, ',') : event_end(item);
		if (*end == '}')
			return pmr_fail(splitter->error, EINVAL,
					"a group of events has no opening brace");
		text = *end ? end + 1 : end;
		*end = '\0';
		err = *item == '@' ? file_split(splitter, pmr_trim(item + 1)) :
				     event_give(splitter, item, "");
	}
	return err;
}

/* Cuts off the next line, which may end in LF, CR LF or CR. */
static char *line_next(char **text)
{
	char *line = *text, *end = line + strcspn(line, "\r\n");

	if (!*line)
		return NULL;
	*text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : !!*end);
	*end = '\0';
	return line;
}

/* Text that is pasted from a web page has no-break spaces where it seems to have blanks. */
static void blanks_mend(char *line)
{
	while ((line = strstr(line, NO_BREAK_SPACE)))
		memset(line, ' ', strlen(NO_BREAK_SPACE));
}

/* Between slashes, a # with no blank before it is part of a label, as in name=miss#1. */
static void comment_cut(char *line)
{
	bool inside = false, quoted = false, in_cell = false;

	for (; *line; line++) {
		quoted ^= *line == '\'';
		if (quoted)
			continue;
		inside ^= *line == '/';
		in_cell ^= *line == '"';
		if (*line == '#' && (!inside || strchr(" \t", line[-1])))
			break;
	}
	/* A spreadsheet's closing quote goes with the comment, so put it back. */
	if (*line && in_cell)
		*line++ = '"';
	*line = '\0';
}

static int file_split(struct splitter *splitter, const char *path)
{
	unsigned int number = 0, before = splitter->count;
	char *text, *rest, *line;
	int err;

	if (splitter->in_file)
		return pmr_fail(splitter->error, EINVAL,
				"one file of events cannot name another: give each its own -e");
	err = pmr_text_read(path, MAX_LIST, &text, splitter->error);
	if (err)
		return err;
	splitter->in_file = true;
	for (rest = text; !err && (line = line_next(&rest)); number++) {
		blanks_mend(line);
		comment_cut(line);
		err = line_split(splitter, line);
	}
	splitter->in_file = false;
	free(text);

	if (err)
		return pmr_fail(splitter->error, -err, "%s, line %u: %s", path, number,
				splitter->error->text);
	if (splitter->count == before)
		return pmr_fail(splitter->error, EINVAL, "%s names no event: put one on each line",
				path);
	return 0;
}

int pmr_events_split(const char *list, pmr_item_fn *each, void *context, struct pmr_error *error)
{
	struct splitter splitter = { each, context, error };
	char *text, *rest, *line;
	int err = 0;

	if (strlen(list) > MAX_LIST)
		return pmr_fail(error, E2BIG, "the list of events is over the limit of %d MiB",
				MAX_LIST >> 20);
	text = strdup(list);
	if (!text)
		return pmr_no_memory(error);
	for (rest = text; !err && (line = line_next(&rest));)
		err = line_split(&splitter, line);
	free(text);
	if (!err && !splitter.count)
		return pmr_fail(error, EINVAL, "the list of events is empty: try -e cycles");
	return err;
}
