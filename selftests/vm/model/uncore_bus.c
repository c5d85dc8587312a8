// SPDX-License-Identifier: GPL-2.0
/* Boxes in PCI configuration space and in memory, and the discovery table that lists some. */
#include <inttypes.h>
#include <string.h>

#include "uncore_state.h"

#define TABLE_STRIDE 4 /* words of 64 bits to an entry */
#define TABLE_ACCESS(space) ((uint64_t)((space) == UNCORE_MMIO) << 62)
#define EXTRA_BOX 0x141c00
#define TEAR_WINDOW_NS 150000

static uint64_t tables[UNCORE_MAX_SOCKETS][UNCORE_TABLE_SIZE / sizeof(uint64_t)];

/*
 * A carry between two halves is too rare to wait for. When a test asks, a read that comes
 * shortly before one takes until just after it. The counts stay true.
 */
static void bus_tear(const struct uncore_port *port)
{
	const struct uncore_slot *slot = &port->box->slots[port->slot];
	uint64_t left, wait;

	if (port->kind != UNCORE_COUNTER || !slot->rate ||
	    port->box->tear != (port->high ? UNCORE_TEAR_HIGH : UNCORE_TEAR_LOW))
		return;
	left = BIT(32) - (uint32_t)uncore_box_count(port->box, port->slot);
	wait = left * 1000000000 / slot->rate;
	if (wait > TEAR_WINDOW_NS)
		return;
	model_stall(host->current_cpu(), wait + 100);
	port->box->tears++;
}

static uint32_t bus_read_wiring(uint64_t address)
{
	for (const struct uncore_box *box = uncore.boxes; box < uncore.end; box++)
		if (box->unit->wiring_below && address == box->address - box->unit->wiring_below)
			return box->wiring;
	return 0;
}

static uint32_t bus_read_word(enum uncore_space space, uint64_t address)
{
	const struct uncore_port *port = uncore_map_find(space, 0, address);
	uint32_t value;

	if (!port)
		return bus_read_wiring(address);
	value = (uint32_t)uncore_port_read(port);
	bus_tear(port);
	return value;
}

uint64_t uncore_bus_read(enum uncore_space space, uint64_t address, unsigned int size)
{
	uint64_t value = bus_read_word(space, address & ~3ULL) >> 8 * (address & 3);

	if (size == 8)
		value |= (uint64_t)bus_read_word(space, address + 4) << 32;
	model_uncore_access(false);
	return value & LOW_BITS(8 * size);
}

/* A bus has no way to refuse: reserved bits and partial words are dropped. */
void uncore_bus_write(enum uncore_space space, uint64_t address, unsigned int size, uint64_t value)
{
	for (unsigned int at = 0; at + 4 <= size; at += 4) {
		const struct uncore_port *port = uncore_map_find(space, 0, address + at);

		if (port)
			uncore_port_write(port,
					  (uint32_t)(value >> 8 * at) & uncore_port_mask(port));
		else if (space == UNCORE_MMIO && model_from_module())
			model_violation("the module wrote to %#" PRIx64 ", which is no register",
					address + at);
	}
	model_uncore_access(true);
}

static uint64_t window_read(void *opaque, uint64_t offset, unsigned int size)
{
	return uncore_bus_read(UNCORE_MMIO, *(const uint64_t *)opaque + offset, size);
}

static void window_write(void *opaque, uint64_t offset, uint64_t value, unsigned int size)
{
	uncore_bus_write(UNCORE_MMIO, *(const uint64_t *)opaque + offset, size, value);
}

/* The last entry is a gap, unless a test has asked for one more kind of box. */
static void table_update_extra(int socket)
{
	uint64_t *table = tables[socket], *entry = table + (table[0] >> 16) * TABLE_STRIDE;
	uint16_t kind = uncore.sockets[socket].extra_kind;

	memset(entry, 0xff, TABLE_STRIDE * sizeof(*entry));
	if (!kind)
		return;
	entry[0] = TABLE_ACCESS(UNCORE_MMIO) | 0x08304004;
	entry[1] = uncore.machine->mmio_base[socket] + EXTRA_BOX;
	entry[2] = kind;
}

static uint64_t table_read(void *opaque, uint64_t offset, unsigned int size)
{
	uint64_t value = 0;

	table_update_extra(opaque != tables[0]);
	if (offset + size <= UNCORE_TABLE_SIZE)
		memcpy(&value, (const char *)opaque + offset, size);
	for (const struct uncore_box *box = uncore.boxes; box < uncore.end; box++)
		if (box->unlisted && opaque == tables[box->socket] && value == box->address)
			return 0;
	return value;
}

static void table_write(void *opaque, uint64_t offset, uint64_t value, unsigned int size)
{
}

static uint64_t table_layout(const struct uncore_unit *unit)
{
	uint64_t word = TABLE_ACCESS(unit->space) | unit->width << 16;

	for (const struct uncore_reg *reg = unit->regs; reg->kind; reg++) {
		if (reg->kind == UNCORE_SELECT)
			word |= reg->count | reg->offset << 8;
		else if (reg->kind == UNCORE_COUNTER)
			word |= reg->offset << 24;
		else if (reg->kind == UNCORE_STATUS)
			word |= (uint64_t)reg->offset << 32;
	}
	return word;
}

/* Real tables have gaps, of zeroes and of ones: one of each follows every unit. */
static uint64_t *table_add_unit(uint64_t *entry, const struct uncore_unit *unit, int socket)
{
	for (unsigned int box = 0; box < unit->boxes + unit->discovery_phantoms; box++) {
		entry[0] = table_layout(unit);
		entry[1] = uncore_map_address(unit, socket, box);
		entry[2] = (unit->discovery_type - 1U) | box << 16;
		entry += TABLE_STRIDE;
	}
	memset(entry + TABLE_STRIDE, 0xff, TABLE_STRIDE * sizeof(*entry));
	return entry + 2L * TABLE_STRIDE;
}

static void table_init(int socket)
{
	static const struct model_mmio_ops ops = { table_read, table_write };
	uint64_t *table = tables[socket], *entry = table + TABLE_STRIDE;
	uint64_t entries;

	for (const struct uncore_unit *const *unit = uncore.machine->units; *unit; unit++)
		if ((*unit)->discovery_type)
			entry = table_add_unit(entry, *unit, socket);
	entries = (entry - table) / TABLE_STRIDE - 1;
	if (!entries)
		return;
	table[0] = TABLE_STRIDE << 8 | entries << 16;
	table[1] = uncore.machine->global.msr;
	table[2] = 2 | 1 << 8;
	host->mmio_add(UNCORE_TABLE_BASE(socket), UNCORE_TABLE_SIZE, &ops, table);
}

void uncore_bus_init(void)
{
	static const struct model_mmio_ops ops = { window_read, window_write };
	const struct uncore_machine *machine = uncore.machine;

	for (int socket = 0; socket < host->sockets; socket++) {
		if (machine->mmio_base[socket])
			host->mmio_add(machine->mmio_base[socket], machine->mmio_size, &ops,
				       (void *)&machine->mmio_base[socket]);
		table_init(socket);
	}
}
