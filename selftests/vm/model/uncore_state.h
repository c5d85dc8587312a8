/* SPDX-License-Identifier: GPL-2.0 */
/* The running state of the uncore, shared by its files. */
#ifndef UNCORE_STATE_H
#define UNCORE_STATE_H

#include "uncore_table.h"

#define UNCORE_MAX_SOCKETS 2
#define UNCORE_CLOCK_SLOT 16
#define UNCORE_SLOTS (UNCORE_CLOCK_SLOT + 1)

/* Where a socket's discovery table lies: outside every window that the firmware hands out. */
#define UNCORE_TABLE_BASE(socket) (0x8800000000ULL + (socket)*0x100000ULL)
#define UNCORE_TABLE_SIZE 0x2000

/* In a channel's memory technology register. A place with no channel reads zero. */
#define UNCORE_WIRED BIT(2)
#define UNCORE_DISABLED BIT(18)

enum uncore_health {
	UNCORE_WORKING,
	UNCORE_REMOVED, /* MSRs fault, and everything else reads all ones */
	UNCORE_ALL_ONES,
	UNCORE_DEAF, /* reads zero and loses writes */
};

enum uncore_tear {
	UNCORE_TEAR_NEVER,
	UNCORE_TEAR_LOW,
	UNCORE_TEAR_HIGH
};

/* A counter. Its value is worked out when asked for, from the last time that anything changed. */
struct uncore_slot {
	uint64_t select;
	uint64_t base;
	uint64_t since;
	uint64_t rate;
	unsigned int width; /* 0 for a slot that the box lacks */
	unsigned int shift;
	bool free;
};

struct uncore_box {
	const struct uncore_unit *unit;
	int socket;
	int domain; /* the socket, L3 or core, numbered across the machine */
	unsigned int index; /* within the domain */
	uint64_t address;
	enum uncore_health health;
	bool unlisted; /* the discovery table leaves it out */
	uint32_t wiring; /* what a channel's memory technology register reads */
	bool write_only; /* its control register reads zero */
	uint32_t control;
	uint64_t filter;
	struct uncore_slot slots[UNCORE_SLOTS];
	uint64_t reads[MODEL_MAX_CPUS]; /* of counters, by CPU */
	uint64_t writes;
	uint64_t resets;
	enum uncore_tear tear;
	uint64_t tears;
};

/* One register. PCI and MMIO counters are two, of 32 bits each. */
struct uncore_port {
	uint64_t key;
	struct uncore_box *box;
	enum uncore_kind kind;
	uint8_t slot;
	bool high;
};

struct uncore_socket {
	uint64_t global;
	bool frozen;
	uint16_t extra_kind; /* if not 0, the discovery table also lists a box of this kind */
};

struct uncore_state {
	const struct uncore_machine *machine;
	struct uncore_box *boxes, *end;
	struct uncore_socket sockets[UNCORE_MAX_SOCKETS];
	bool booted; /* the firmware has handed over to Linux */
};

extern struct uncore_state uncore;

/* uncore_map.c */
void uncore_map_build(void);
const struct uncore_port *uncore_map_find(enum uncore_space space, int cpu, uint64_t address);
uint64_t uncore_map_address(const struct uncore_unit *unit, int socket, unsigned int index);

/* uncore_box.c */
void uncore_box_reset(struct uncore_box *box);
void uncore_box_update(struct uncore_box *box);
void uncore_box_preset(struct uncore_box *box, unsigned int slot, uint64_t value);
uint64_t uncore_box_count(const struct uncore_box *box, unsigned int slot);
uint64_t uncore_port_read(const struct uncore_port *port);
uint64_t uncore_port_mask(const struct uncore_port *port);
void uncore_port_write(const struct uncore_port *port, uint64_t value);

/* uncore_law.c */
uint64_t uncore_law_rate(const struct uncore_box *box, uint64_t event, uint64_t filter);
bool uncore_law_allows(const struct uncore_unit *unit, uint64_t event, unsigned int slot);

/* uncore_bus.c */
void uncore_bus_init(void);
uint64_t uncore_bus_read(enum uncore_space space, uint64_t address, unsigned int size);
void uncore_bus_write(enum uncore_space space, uint64_t address, unsigned int size, uint64_t value);

/* uncore_pci.c */
void uncore_pci_reset(void);
void uncore_pci_add_cxl(bool enabled);

/* uncore.c */
void uncore_global_write(int socket, uint64_t value);

#endif
