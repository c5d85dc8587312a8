/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A unit is a bank of counters. Each family in pmu/ finds its units as their
 * CPUs are seen online and describes them here; nothing else knows an address.
 */
#ifndef PMURING_UNIT_H
#define PMURING_UNIT_H

#include <linux/cpumask.h>

#include "hw/reg.h"
#include "rules/assign.h"
#include "rules/models.h"

struct pmr_plan;
struct pmr_sampler;
struct pmr_unit;

/* One box of a unit in one domain. Families embed it in what else they need. */
struct pmr_box {
	u32 domain;
	u32 id;
	bool failed; /* did not pass its probe: named to the user, never touched */
};

/* What one box is asked to count, and where the events were placed. */
struct pmr_request {
	const struct pmr_unit *unit;
	const struct pmr_box *box; /* NULL for a unit of thread or core scope */
	const struct pmuring_event *events;
	const u16 *which; /* nr indices into events */
	const struct pmr_placement *placements; /* parallel to which */
	unsigned int nr;
	bool offline; /* no CPU can reach the box now, so its counters are not tried */
};

/* Who is using a box now. */
struct pmr_usage {
	u64 enabled; /* these counters are someone's, and the rest may be used beside them */
	bool abandoned; /* they only run on after their user has gone, and may be taken */
	u64 digest; /* core PMU: a hash of all its control registers */
	enum pmuring_reason refuse; /* if set, the whole box is someone's */
};

/* These run on a CPU of the box's domain, with interrupts off. None writes a register. */
struct pmr_unit_ops {
	/* Optional. Returns 0 or -EIO. */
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
	u32 flags; /* PMURING_UNIT_*, beyond those of its rules */
	u8 width;
	u8 fixed_width;
	u32 max_per_us; /* no counter advances faster; gives the wrap time and the sanity limit */
	u32 refresh_ns;

	/*
	 * Scope L3 or wider. A domain's boxes are appended, in the order of their ids, when
	 * its first CPU comes online. That moves the array, and never a box.
	 */
	struct pmr_box **boxes;
	unsigned int nr_boxes;

	/* Core PMU */
	u32 version;
	u32 core_type;
	u64 absent_events;

	/* Not the family's */
	unsigned int index;
	struct pmr_sampler *owner;
};

/* For families, while the module loads or a CPU comes online. The unit must stay until their uninit. */
int pmr_unit_register(struct pmr_unit *unit);

/* NULL past the last. Units and boxes come with new CPUs, so hold off CPU hotplug. */
struct pmr_unit *pmr_unit_get(unsigned int index);
unsigned int pmr_unit_count(void);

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

/* This machine's CPU. */
extern struct pmr_model pmr_model;

/* The domain that a CPU lies in, or PMURING_NONE if it has never been seen online. */
u32 pmr_cpu_domain(unsigned int cpu, enum pmuring_scope scope);

#endif /* PMURING_UNIT_H */
