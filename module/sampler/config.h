/* SPDX-License-Identifier: GPL-2.0 */
/* Checks what CONFIGURE asks for, and builds the sampler's streams and rings. */
#ifndef PMURING_CONFIG_H
#define PMURING_CONFIG_H

#include <linux/mm.h>

#include "sampler/sampler.h"

#define PMR_CONFIG_FLAGS                                                         \
	(PMURING_CONFIG_OVERWRITE | PMURING_CONFIG_ALIGN | PMURING_CONFIG_TASK | \
	 PMURING_CONFIG_ON_EXEC | PMURING_CONFIG_STOP_ON_CLOSE)

/* The rings of all samplers together may take a quarter of RAM. */
#define PMR_RING_BYTES_LIMIT ((u64)totalram_pages() / 4 << PAGE_SHIFT)
/* They take this much now. It changes under pmr_lock(). */
extern u64 pmr_ring_bytes_used;

/* Uninit follows a failed init too, and may be called again. */
int pmr_config_init(struct pmr_sampler *sampler, struct pmuring_config *config);
void pmr_config_uninit(struct pmr_sampler *sampler);

#endif /* PMURING_CONFIG_H */
