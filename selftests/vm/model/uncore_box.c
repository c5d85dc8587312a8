// SPDX-License-Identifier: GPL-2.0
/* What the registers of one box do, however they are reached. */
#include "uncore_state.h"

#define CLOCK_ENABLE BIT(22)
#define CLOCK_RESET BIT(19)
#define OVERFLOW_INTERRUPT BIT(20)
#define NS_PER_SECOND 1000000000

static uint64_t box_time(const struct uncore_box *box)
{
	uint32_t step = box->unit->refresh_ns;
	uint64_t now = host->now();

	if (!step)
		return now;
	/* Sockets refresh out of step with each other. */
	now += (uint64_t)box->socket * step / 3;
	return now - now % step;
}

/* Counted from time 0, so that no fraction is lost when a counter is brought up to date. */
static uint64_t slot_ticks(const struct uncore_slot *slot, uint64_t time)
{
	return (uint64_t)((__uint128_t)slot->rate * time / NS_PER_SECOND);
}

uint64_t uncore_box_count(const struct uncore_box *box, unsigned int index)
{
	const struct uncore_slot *slot = &box->slots[index];
	uint64_t count = slot->base + slot_ticks(slot, box_time(box)) -
			 slot_ticks(slot, slot->since);

	if (box->unit->saturates && count > LOW_BITS(slot->width))
		return LOW_BITS(slot->width + 1);
	return count & LOW_BITS(slot->width);
}

void uncore_box_preset(struct uncore_box *box, unsigned int slot, uint64_t value)
{
	box->slots[slot].base = value;
	box->slots[slot].since = box_time(box);
}

static bool box_frozen(const struct uncore_box *box)
{
	const struct uncore_socket *socket = &uncore.sockets[box->socket];
	const struct uncore_global *global = &uncore.machine->global;
	const struct uncore_box_bits *bits = box->unit->box_bits;

	if (socket->frozen || socket->global & global->hold)
		return true;
	if (global->run && !(socket->global & global->run) && box->unit->space == UNCORE_MSR)
		return true;
	return bits && (box->control & bits->freeze) == bits->freeze;
}

static uint64_t slot_rate(const struct uncore_box *box, unsigned int index)
{
	const struct uncore_slot *slot = &box->slots[index];
	const struct uncore_unit *unit = box->unit;

	if (slot->free)
		return uncore_law_rate(box, slot->select, 0) << slot->shift;
	if (box_frozen(box))
		return 0;
	if (index == UNCORE_CLOCK_SLOT)
		return slot->select & CLOCK_ENABLE ? uncore_law_rate(box, UNCORE_CLOCK_EVENT, 0) :
						     0;
	if (!(slot->select & (unit->enable ?: 0xff)) ||
	    !uncore_law_allows(unit, slot->select, index))
		return 0;
	return uncore_law_rate(box, slot->select & unit->event_bits, box->filter);
}

/* Call after anything has changed that a rate depends on. */
void uncore_box_update(struct uncore_box *box)
{
	for (unsigned int i = 0; i < UNCORE_SLOTS; i++) {
		if (!box->slots[i].width)
			continue;
		uncore_box_preset(box, i, uncore_box_count(box, i));
		box->slots[i].rate = slot_rate(box, i);
	}
}

void uncore_box_reset(struct uncore_box *box)
{
	box->health = box->unit->unwired & BIT(box->index) ? UNCORE_DEAF : UNCORE_WORKING;
	box->wiring = box->health == UNCORE_WORKING ? UNCORE_WIRED : 0;
	box->unlisted = false;
	box->write_only = false;
	box->control = 0;
	box->filter = 0;
	box->tear = UNCORE_TEAR_NEVER;
	for (unsigned int i = 0; i < UNCORE_SLOTS; i++) {
		if (!box->slots[i].free)
			box->slots[i].select = 0;
		/* Linux hides an energy counter that reads zero. */
		uncore_box_preset(box, i, box->slots[i].free);
	}
	uncore_box_update(box);
}

static uint64_t box_read_counter(const struct uncore_port *port)
{
	struct uncore_box *box = port->box;
	uint64_t count = uncore_box_count(box, port->slot);

	if (box->unit->space != UNCORE_MSR)
		return port->high ? count >> 32 : (uint32_t)count;
	return count | (box_time(box) / 10 << 32 & box->unit->high_noise);
}

uint64_t uncore_port_read(const struct uncore_port *port)
{
	struct uncore_box *box = port->box;
	bool counter = port->kind == UNCORE_COUNTER || port->kind == UNCORE_CLOCK_COUNTER ||
		       port->kind == UNCORE_FREE;

	if (counter && !port->high)
		box->reads[host->current_cpu()]++;
	if (box->health != UNCORE_WORKING)
		return box->health == UNCORE_DEAF ? 0 : ~0ULL;
	if (counter)
		return box_read_counter(port);
	switch (port->kind) {
	case UNCORE_BOX_CONTROL:
		return box->write_only ? 0 : box->control;
	case UNCORE_SELECT:
	case UNCORE_CLOCK_SELECT:
		return box->slots[port->slot].select;
	case UNCORE_FILTER:
		return (uint32_t)(box->filter >> 32 * port->slot);
	default:
		return 0;
	}
}

/* The bits that a write may set. */
uint64_t uncore_port_mask(const struct uncore_port *port)
{
	const struct uncore_unit *unit = port->box->unit;
	const struct uncore_box_bits *bits = unit->box_bits;

	switch (port->kind) {
	case UNCORE_BOX_CONTROL:
		return bits->reset_selects | bits->reset_counters | bits->freeze | bits->other;
	case UNCORE_SELECT:
		return unit->event_bits | unit->enable | unit->reset | unit->idle_bits;
	case UNCORE_CLOCK_SELECT:
		return CLOCK_ENABLE | CLOCK_RESET | OVERFLOW_INTERRUPT;
	case UNCORE_FILTER:
		return (uint32_t)(unit->filter_bits >> 32 * port->slot);
	case UNCORE_STATUS:
		return 0xff;
	default:
		return LOW_BITS(port->box->slots[port->slot].width + unit->saturates -
				32 * port->high);
	}
}

static uint64_t replace_half(uint64_t whole, bool high, uint64_t half)
{
	return high ? half << 32 | (uint32_t)whole : (whole & BITS(63, 32)) | half;
}

static void box_write_control(struct uncore_box *box, uint32_t value)
{
	const struct uncore_box_bits *bits = box->unit->box_bits;
	uint32_t resets = bits->reset_selects | bits->reset_counters;

	for (unsigned int i = 0; i < UNCORE_CLOCK_SLOT; i++) {
		if (value & bits->reset_selects)
			box->slots[i].select = 0;
		if (value & bits->reset_counters)
			uncore_box_preset(box, i, 0);
	}
	box->resets += !!(value & resets);
	box->control = value & ~resets;
}

static void box_write_select(struct uncore_box *box, unsigned int slot, uint64_t value,
			     uint64_t reset)
{
	if (value & OVERFLOW_INTERRUPT && model_from_module())
		model_violation("overflow interrupt enabled on uncore unit %s", box->unit->name);
	if (value & reset)
		uncore_box_preset(box, slot, 0);
	box->slots[slot].select = value & ~reset;
}

/* Some boxes miss an event that comes in one write with its enable bit. */
static void select_check_order(const struct uncore_port *port, uint64_t value)
{
	const struct uncore_unit *unit = port->box->unit;
	uint64_t changed = value ^ port->box->slots[port->slot].select;

	if (value & changed & unit->enable && changed & unit->event_bits)
		model_hasty_select();
}

/* @value holds no bit outside the port's mask. */
void uncore_port_write(const struct uncore_port *port, uint64_t value)
{
	struct uncore_box *box = port->box;

	box->writes++;
	if (box->health != UNCORE_WORKING)
		return;
	switch (port->kind) {
	case UNCORE_BOX_CONTROL:
		box_write_control(box, (uint32_t)value);
		break;
	case UNCORE_SELECT:
		select_check_order(port, value);
		box_write_select(box, port->slot, value, box->unit->reset);
		break;
	case UNCORE_CLOCK_SELECT:
		box_write_select(box, port->slot, value, CLOCK_RESET);
		break;
	case UNCORE_FILTER:
		box->filter = replace_half(box->filter, port->slot, value);
		break;
	case UNCORE_COUNTER:
	case UNCORE_CLOCK_COUNTER:
		if (box->unit->space != UNCORE_MSR)
			value = replace_half(uncore_box_count(box, port->slot), port->high, value);
		uncore_box_preset(box, port->slot, value);
		break;
	default:
		break;
	}
	uncore_box_update(box);
}
