// SPDX-License-Identifier: MIT
/* The arena keeps its allocations on a list. */
#include <stdlib.h>

#include "arena.h"

struct arena_block {
	struct arena_block *next;
	max_align_t data[];
};

void *pmr_arena_alloc(struct arena *arena, size_t nr, size_t size)
{
	struct arena_block *block = calloc(1, sizeof(*block) + nr * size);

	if (!block) {
		pmr_no_memory(arena->error);
		return NULL;
	}
	block->next = arena->blocks;
	arena->blocks = block;
	return block->data;
}

void pmr_arena_free(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
		free(block);
	}
}
