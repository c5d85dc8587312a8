/* SPDX-License-Identifier: MIT */
/* An arena gives out zeroed memory that is all freed at once. */
#ifndef PMURING_ROWS_ARENA_H
#define PMURING_ROWS_ARENA_H

#include "base/error.h"

struct arena {
	struct arena_block *blocks;
	struct pmr_error *error;
};

/* Returns NULL, after setting the error's text, if memory has run out. */
void *pmr_arena_alloc(struct arena *arena, size_t nr, size_t size);
void pmr_arena_free(struct arena *arena);

/* Points @array at @nr new elements, and evaluates to it. */
#define pmr_arena_array(arena, array, nr) ((array) = pmr_arena_alloc(arena, nr, sizeof(*(array))))

#endif /* PMURING_ROWS_ARENA_H */
