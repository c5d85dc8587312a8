// SPDX-License-Identifier: GPL-2.0
/*
 * "pmuvm uncore ...": what a test can ask of the uncore and do to it. BOXES is UNIT, or
 * UNIT:DOMAIN, or UNIT:DOMAIN:INDEX, and any part may be "all". A domain is a socket, except
 * for AMD's l3 and power_core. Answers have a line for each box, which starts with those three.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "uncore_state.h"

#define MAX_NUMBERS 2

struct command {
	const char *name;
	const char *usage;
	int least, most; /* numbers after BOXES */
	void (*run)(struct uncore_box *box, const uint64_t *numbers);
};

static void reply_box(const struct uncore_box *box)
{
	control_reply("%s %d %u", box->unit->name, box->domain, box->index);
}

static void do_boxes(struct uncore_box *box, const uint64_t *numbers)
{
	if (box->health != UNCORE_WORKING)
		return;
	reply_box(box);
	control_reply(" %d %#" PRIx64 "\n", box->socket, box->address);
}

/* Two units may share a name, each with some of its free counters. */
static bool box_has_event(const struct uncore_box *box, uint64_t event)
{
	for (unsigned int i = 0; i < UNCORE_SLOTS; i++)
		if (box->slots[i].free && box->slots[i].select == event)
			return true;
	return !box->slots[0].free;
}

static void do_rate(struct uncore_box *box, const uint64_t *numbers)
{
	if (box->health != UNCORE_WORKING || !box_has_event(box, numbers[0]))
		return;
	reply_box(box);
	control_reply(" %" PRIu64 "\n", uncore_law_rate(box, numbers[0], numbers[1]));
}

static void do_state(struct uncore_box *box, const uint64_t *numbers)
{
	reply_box(box);
	control_reply(" control=%#x filter=%#" PRIx64, box->control, box->filter);
	for (unsigned int i = 0; i < UNCORE_SLOTS; i++)
		if (box->slots[i].width && !box->slots[i].free)
			control_reply(" %#" PRIx64, box->slots[i].select);
	control_reply("\n");
}

static void do_counts(struct uncore_box *box, const uint64_t *numbers)
{
	reply_box(box);
	for (unsigned int i = 0; i < UNCORE_SLOTS; i++)
		if (box->slots[i].width)
			control_reply(" %" PRIu64, uncore_box_count(box, i));
	control_reply("\n");
}

static void do_accesses(struct uncore_box *box, const uint64_t *numbers)
{
	reply_box(box);
	control_reply(" %" PRIu64 " %" PRIu64, box->writes, box->resets);
	for (int cpu = 0; cpu < model_cpu_count; cpu++)
		control_reply(" %" PRIu64, box->reads[cpu]);
	control_reply("\n");
}

static void do_forget(struct uncore_box *box, const uint64_t *numbers)
{
	box->writes = 0;
	box->resets = 0;
	box->tears = 0;
	memset(box->reads, 0, sizeof(box->reads));
}

static void do_preset(struct uncore_box *box, const uint64_t *numbers)
{
	for (unsigned int i = 0; i < UNCORE_SLOTS; i++)
		uncore_box_preset(box, i, numbers[0] & LOW_BITS(box->slots[i].width));
}

static void do_margin(struct uncore_box *box, const uint64_t *numbers)
{
	do_preset(box, (uint64_t[]){ -numbers[0] });
}

static void do_rewrite(struct uncore_box *box, const uint64_t *numbers)
{
	if (numbers[0] < UNCORE_SLOTS && !box->slots[numbers[0]].free)
		box->slots[numbers[0]].select = numbers[1];
}

static void do_filter(struct uncore_box *box, const uint64_t *numbers)
{
	box->filter = numbers[0] & box->unit->filter_bits;
}

static void do_freeze(struct uncore_box *box, const uint64_t *numbers)
{
	if (box->unit->box_bits)
		box->control |= box->unit->box_bits->freeze;
}

static void do_freeze_socket(struct uncore_box *box, const uint64_t *numbers)
{
	uncore_global_write(box->socket,
			    uncore.machine->global.freeze | uncore.machine->global.hold);
}

static void do_remove(struct uncore_box *box, const uint64_t *numbers)
{
	box->health = UNCORE_REMOVED;
}

static void do_ones(struct uncore_box *box, const uint64_t *numbers)
{
	box->health = UNCORE_ALL_ONES;
}

static void do_deaf(struct uncore_box *box, const uint64_t *numbers)
{
	box->health = UNCORE_DEAF;
}

static void do_unlist(struct uncore_box *box, const uint64_t *numbers)
{
	box->unlisted = true;
}

static void do_list(struct uncore_box *box, const uint64_t *numbers)
{
	uncore.sockets[box->socket].extra_kind = numbers[0];
}

static void do_cxl(struct uncore_box *box, const uint64_t *numbers)
{
	uncore_pci_add_cxl(numbers[0]);
}

static void do_wire(struct uncore_box *box, const uint64_t *numbers)
{
	box->health = numbers[0] ? UNCORE_WORKING : UNCORE_DEAF;
	box->wiring = UNCORE_WIRED | (numbers[0] ? 0 : UNCORE_DISABLED);
}

static void do_write_only(struct uncore_box *box, const uint64_t *numbers)
{
	box->write_only = true;
}

static void do_tear(struct uncore_box *box, const uint64_t *numbers)
{
	box->tear = numbers[0] ? UNCORE_TEAR_HIGH : UNCORE_TEAR_LOW;
}

static void do_tears(struct uncore_box *box, const uint64_t *numbers)
{
	reply_box(box);
	control_reply(" %" PRIu64 "\n", box->tears);
}

static void do_reset(struct uncore_box *box, const uint64_t *numbers)
{
	uncore.sockets[box->socket] = (struct uncore_socket){ 0 };
	uncore_box_reset(box);
	do_forget(box, numbers);
}

static const struct command commands[] = {
	{ "boxes", ": socket and address of those that work", 0, 0, do_boxes },
	{ "rate", " EVENT [FILTER]: the law, in counts a second or watts", 1, 2, do_rate },
	{ "state", ": control, filter and selects", 0, 0, do_state },
	{ "counts", ": the counters", 0, 0, do_counts },
	{ "accesses", ": writes, box resets, and counter reads by each CPU", 0, 0, do_accesses },
	{ "forget", ": zero those figures", 0, 0, do_forget },
	{ "preset", " VALUE: set every counter", 1, 1, do_preset },
	{ "margin", " COUNT: set every counter this far below its limit", 1, 1, do_margin },
	{ "rewrite", " COUNTER SELECT: as another tool would; the clock is 16", 2, 2, do_rewrite },
	{ "filter", " VALUE: likewise", 1, 1, do_filter },
	{ "freeze", ": set the box's freeze bit", 0, 0, do_freeze },
	{ "freeze-socket", ": stop its socket by the global control", 0, 0, do_freeze_socket },
	{ "remove", ": MSRs fault, other registers read all ones", 0, 0, do_remove },
	{ "ones", ": registers read all ones", 0, 0, do_ones },
	{ "deaf", ": registers read zero and lose writes", 0, 0, do_deaf },
	{ "unlist", ": leave it out of the discovery table", 0, 0, do_unlist },
	{ "list", " KIND: add a box to that table; 12 and 13 are CXL's, 14 HBM's", 1, 1, do_list },
	{ "cxl", " ENABLED: plug in CXL memory, for Linux to find by a rescan", 1, 1, do_cxl },
	{ "wire", " ENABLED: firmware turns an Ice Lake channel on or off", 1, 1, do_wire },
	{ "write-only", ": the box's control register reads zero", 0, 0, do_write_only },
	{ "tear", " HALF: let carries fall after a read of half 0 or 1", 1, 1, do_tear },
	{ "tears", ": how many did", 0, 0, do_tears },
	{ "reset", ": as at power-on", 0, 0, do_reset },
};

/* Takes the next part of BOXES. One that is left out matches, like "all". */
static bool part_matches(const char **boxes, const char *wanted)
{
	size_t length = strcspn(*boxes, ":");
	const char *part = *boxes;

	*boxes += length + (part[length] == ':');
	return !length || (length == 3 && !strncmp(part, "all", 3)) ||
	       (length == strlen(wanted) && !strncmp(part, wanted, length));
}

static bool box_matches(const struct uncore_box *box, const char *boxes)
{
	char domain[16], index[16];

	snprintf(domain, sizeof(domain), "%d", box->domain);
	snprintf(index, sizeof(index), "%u", box->index);
	return part_matches(&boxes, box->unit->name) && part_matches(&boxes, domain) &&
	       part_matches(&boxes, index);
}

static bool command_run(const struct command *command, const char *boxes, int count, char **words)
{
	uint64_t numbers[MAX_NUMBERS] = { 0 };
	bool found = false;

	for (int i = 0; i < count; i++) {
		char *end;

		numbers[i] = strtoull(words[i], &end, 0);
		if (*end || end == words[i]) {
			control_reply("%s is not a number\n", words[i]);
			return false;
		}
	}
	for (struct uncore_box *box = uncore.boxes; box < uncore.end; box++) {
		if (!box_matches(box, boxes))
			continue;
		command->run(box, numbers);
		uncore_box_update(box);
		found = true;
	}
	if (!found)
		control_reply("%s has no box %s\n", model_name, boxes);
	return found;
}

bool uncore_control(int argc, char **argv)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		const struct command *command = &commands[i];

		if (argc - 2 >= command->least && argc - 2 <= command->most &&
		    !strcmp(argv[0], command->name))
			return command_run(command, argv[1], argc - 2, argv + 2);
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		control_reply("uncore %s BOXES%s\n", commands[i].name, commands[i].usage);
	return false;
}

static bool box_is_clean(const struct uncore_box *box)
{
	for (unsigned int i = 0; i < UNCORE_SLOTS; i++)
		if (box->slots[i].select && !box->slots[i].free)
			return false;
	return !box->control && !box->filter;
}

void uncore_snapshot(void)
{
	for (int socket = 0; socket < UNCORE_MAX_SOCKETS; socket++)
		if (uncore.sockets[socket].global || uncore.sockets[socket].frozen)
			control_reply("uncore %d global=%#" PRIx64 " frozen=%d\n", socket,
				      uncore.sockets[socket].global, uncore.sockets[socket].frozen);
	for (struct uncore_box *box = uncore.boxes; box < uncore.end; box++)
		if (!box_is_clean(box))
			do_state(box, NULL);
}
