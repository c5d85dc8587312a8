// SPDX-License-Identifier: GPL-2.0
/* Unrolls a machine's tables into its boxes and a sorted list of every register. */
#include <err.h>
#include <stdlib.h>

#include "uncore_state.h"

#define CLOCK_WIDTH 48

static struct uncore_port *ports;
static size_t port_count, box_count;

/* An MSR's number means another register on each CPU. Other addresses are the same for all. */
static uint64_t map_key(enum uncore_space space, int cpu, uint64_t address)
{
	return (uint64_t)space << 60 | (space == UNCORE_MSR ? (uint64_t)cpu << 48 : 0) | address;
}

static int map_compare(const void *left, const void *right)
{
	uint64_t a = ((const struct uncore_port *)left)->key;
	uint64_t b = ((const struct uncore_port *)right)->key;

	return (a > b) - (a < b);
}

static void *map_grow(void *array, size_t count, size_t size)
{
	/* Doubles whenever the count reaches a power of two. */
	if (count & (count - 1))
		return array;
	array = reallocarray(array, count ? 2 * count : 1, size);
	if (!array)
		err(1, "uncore model");
	return array;
}

static int map_domains_per_socket(const struct uncore_unit *unit)
{
	if (unit->scope == UNCORE_PER_L3)
		return (host->cores + model_cores_per_l3 - 1) / model_cores_per_l3;
	return unit->scope == UNCORE_PER_CORE ? host->cores : 1;
}

static int map_domain(const struct uncore_unit *unit, const struct model_cpu *cpu)
{
	int first = cpu->socket * map_domains_per_socket(unit);

	if (unit->scope == UNCORE_PER_L3)
		return first + cpu->l3;
	return unit->scope == UNCORE_PER_CORE ? first + cpu->core : first;
}

uint64_t uncore_map_address(const struct uncore_unit *unit, int socket, unsigned int index)
{
	uint64_t address = unit->base + (unit->bases ? unit->bases[index] : unit->stride * index);

	if (unit->space == UNCORE_MMIO)
		return address + uncore.machine->mmio_base[socket];
	return unit->space == UNCORE_CONFIG ? address + socket * UNCORE_PCI_SOCKET : address;
}

static void map_add_boxes(const struct uncore_unit *unit)
{
	int per_socket = map_domains_per_socket(unit);
	unsigned int boxes = unit->boxes;

	if (unit->box_per_core && boxes > (unsigned int)host->cores)
		boxes = host->cores;
	for (int domain = 0; domain < host->sockets * per_socket; domain++) {
		for (unsigned int index = 0; index < boxes; index++) {
			uncore.boxes = map_grow(uncore.boxes, box_count, sizeof(*uncore.boxes));
			uncore.boxes[box_count++] = (struct uncore_box){
				.unit = unit,
				.socket = domain / per_socket,
				.domain = domain,
				.index = index,
				.address = uncore_map_address(unit, domain / per_socket, index),
			};
		}
	}
}

static void map_add_port(struct uncore_port port, int cpu, uint64_t address)
{
	port.key = map_key(port.box->unit->space, cpu, address);
	ports = map_grow(ports, port_count, sizeof(*ports));
	ports[port_count++] = port;
}

static void map_add_register(struct uncore_port port, uint64_t address, unsigned int width)
{
	const struct uncore_unit *unit = port.box->unit;

	if (unit->space == UNCORE_MSR) {
		for (int cpu = 0; cpu < model_cpu_count; cpu++)
			if (map_domain(unit, &model_cpus[cpu]) == port.box->domain)
				map_add_port(port, cpu, address);
		return;
	}
	map_add_port(port, 0, address);
	port.high = true;
	if (width > 32)
		map_add_port(port, 0, address + 4);
}

static void map_add_registers(struct uncore_box *box)
{
	unsigned int free_slots = 0;

	for (const struct uncore_reg *reg = box->unit->regs; reg->kind; reg++) {
		for (unsigned int i = 0; i < reg->count; i++) {
			struct uncore_port port = { .box = box, .kind = reg->kind, .slot = i };
			struct uncore_slot slot = { 0 };

			if (reg->kind == UNCORE_CLOCK_SELECT || reg->kind == UNCORE_CLOCK_COUNTER)
				port.slot = UNCORE_CLOCK_SLOT;
			if (reg->kind == UNCORE_CLOCK_COUNTER)
				slot.width = CLOCK_WIDTH;
			if (reg->kind == UNCORE_COUNTER || reg->kind == UNCORE_FREE)
				slot.width = box->unit->width;
			if (reg->kind == UNCORE_FREE) {
				port.slot = free_slots++;
				slot.free = true;
				slot.select = reg->event + (i << 8);
				slot.shift = reg->shift;
			}
			if (slot.width)
				box->slots[port.slot] = slot;
			map_add_register(port, box->address + reg->offset + (uint64_t)i * reg->step,
					 slot.width);
		}
	}
}

void uncore_map_build(void)
{
	for (const struct uncore_unit *const *unit = uncore.machine->units; *unit; unit++)
		map_add_boxes(*unit);
	uncore.end = uncore.boxes + box_count;
	for (struct uncore_box *box = uncore.boxes; box < uncore.end; box++)
		map_add_registers(box);
	qsort(ports, port_count, sizeof(*ports), map_compare);
	for (size_t i = 1; i < port_count; i++)
		if (ports[i].key == ports[i - 1].key)
			errx(1, "uncore model: %s and %s share a register",
			     ports[i].box->unit->name, ports[i - 1].box->unit->name);
}

const struct uncore_port *uncore_map_find(enum uncore_space space, int cpu, uint64_t address)
{
	struct uncore_port wanted = { .key = map_key(space, cpu, address) };

	return bsearch(&wanted, ports, port_count, sizeof(*ports), map_compare);
}
