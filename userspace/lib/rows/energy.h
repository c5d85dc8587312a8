/* SPDX-License-Identifier: MIT */
/* A meter turns the readings of one energy counter into microjoules and watts. */
#ifndef PMURING_ROWS_ENERGY_H
#define PMURING_ROWS_ENERGY_H

#include "arena.h"

struct meter;

/* The counter moves about once in @refresh_ns. Returns NULL if memory has run out. */
struct meter *pmr_meter_new(struct arena *arena, const struct pmuring_slot *slot, u64 refresh_ns);

/* Energy is counted in whole microjoules, so that its cells add up exactly. */
u64 pmr_meter_microjoules(const struct meter *meter, u64 total);

/* Forgets all readings but this one. */
void pmr_meter_reset(struct meter *meter, const struct pmuring_record *record, u32 slot);

/* Takes the reading at the end of a row, and returns the power then, or NaN if it is too soon. */
double pmr_meter_watts(struct meter *meter, const struct pmuring_record *record, u32 slot,
		       u64 uneven_ns);

/* Returns the mean power over a time whose ends fall anywhere, or NaN if that is too short. */
double pmr_meter_mean(const struct meter *meter, u64 microjoules, u64 time_ns, u64 uneven_ns);

#endif /* PMURING_ROWS_ENERGY_H */
