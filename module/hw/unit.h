/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A unit is a kind of counter hardware, such as the core PMU or the memory controllers. Each
 * instance of it is a box. The families in pmu/ find their units as CPUs are seen online, and
 * describe them with the structures here; no other code knows a register's address.
 */
#ifndef PMURING_UNIT_H
#define PMURING_UNIT_H

#include <linux/cpumask.h>

#include "hw/reg.h"
#include "rules/assign.h"
#include "rules/models.h"

#define PMR_MAX_UNITS 32

struct pmr_plan;

/* One box of a unit in one domain. A family may embed it in a larger structure. */
struct pmr_box {
	u32 domain;
	u32 id;
	bool failed; /* It failed its probe, so it is reported to the user and never touched. */
};

/* What one box is asked to count, and where the events were placed. */
struct pmr_request {
	const struct pmr_unit *unit;
	const struct pmr_box *box; /* This is NULL for a unit of thread or core scope. */
	const struct pmuring_event *events;
	const u16 *which; /* These are the indices of the box's @nr events. */
	const struct pmr_placement *placements; /* There is one for each index. */
	unsigned int nr;
	bool offline; /* No CPU can reach the box now, so its counters are not tried. */
};

/* Who is using a box now. */
struct pmr_usage {
	u64 enabled; /* Someone uses these counters, and the rest may be used beside them. */
	bool abandoned; /* Their user has gone and left them running, so they may be taken. */
	u64 digest; /* For a core PMU, this is a hash of all its control registers. */
	enum pmuring_reason refuse; /* If this is set, someone uses the whole box. */
};

/* These run on a CPU of the box's domain, with interrupts off. None writes a register. */
struct pmr_unit_ops {
	/* Finds out who is using the box, and returns 0 or -EIO. */
	int (*usage)(const struct pmr_unit *unit, const struct pmr_box *box,
		     struct pmr_usage *usage);
	/*
	 * Calls pmr_plan_read() once for each event, in order, and pmr_plan_set()
	 * for each control register, in the order in which they are to be written.
	 */
	void (*plan)(const struct pmr_request *request, struct pmr_plan *plan);
};

struct pmr_unit {
	struct pmr_offer offer;
	const struct pmr_unit_ops *ops;
	u32 flags; /* These PMURING_UNIT_* flags are added to those of its rules. */
	u8 width;
	u8 fixed_width;
	u32 max_per_us; /* No counter is faster. This bounds a gain and the time to a wrap. */
	u32 refresh_ns;

	/*
	 * Only a unit of scope L3 or wider has these. A domain's boxes are appended, in the order
	 * of their ids, when its first CPU comes online. That moves the array, and never a box.
	 */
	struct pmr_box **boxes;
	unsigned int nr_boxes;

	/* Only a core PMU has these. */
	u32 version;
	u32 core_type;
	u64 absent_events;

	unsigned int index; /* pmr_unit_register() sets this. */
};

/* A family calls this while the module loads or a CPU comes online, and keeps the unit alive. */
int pmr_unit_register(struct pmr_unit *unit);

/* Returns NULL past the last. New CPUs bring units and boxes, so hold off CPU hotplug. */
struct pmr_unit *pmr_unit_get(unsigned int index);
extern unsigned int pmr_nr_units;

static inline u32 pmr_unit_flags(const struct pmr_unit *unit)
{
	return unit->flags | unit->offer.rules->flags;
}

static inline enum pmuring_scope pmr_unit_scope(const struct pmr_unit *unit)
{
	return unit->offer.rules->scope;
}

static inline u8 pmr_unit_width(const struct pmr_unit *unit, unsigned int counter)
{
	return counter < PMURING_FIXED ? unit->width : unit->fixed_width;
}

/* Returns whether a slot adds up a counter's gains. If not, it holds the value as it was read. */
static inline bool pmr_slot_accumulates(enum pmuring_slot_kind kind)
{
	return kind == PMURING_SLOT_TOTAL || kind == PMURING_SLOT_TIME;
}

/* This is the model of the machine's CPUs. */
extern struct pmr_model pmr_model;

#endif /* PMURING_UNIT_H */
