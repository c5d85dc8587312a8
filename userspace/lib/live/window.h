/* SPDX-License-Identifier: MIT */
/* A flight recorder's window is the part of its rings that is read when they stand still. */
#ifndef PMURING_WINDOW_H
#define PMURING_WINDOW_H

#include "mmap.h"

/* Moves the position in each ring, which is frozen or stopped, to where the last @keep_ns begin. */
void pmr_window_seek(struct pmr_mmap *rings, struct pmr_run *run, u64 keep_ns, bool frozen);

/* Rings that overwrite drop markers only while they are frozen, so each thaw ends a loss. */
struct pmr_thaw {
	u64 time_ns;
	u64 markers_lost; /* It counts from the start of the run. */
};

struct pmr_thaws {
	struct pmr_thaw *list; /* It comes from malloc(). */
	unsigned int nr;
};

int pmr_thaws_add(struct pmr_thaws *thaws, u64 time_ns, u64 markers_lost, struct pmr_error *error);

/*
 * Returns the markers lost in the freezes that ended after @begin_ns, and forgets the earlier ones.
 */
u64 pmr_thaws_markers_lost(struct pmr_thaws *thaws, u64 begin_ns);

#endif /* PMURING_WINDOW_H */
