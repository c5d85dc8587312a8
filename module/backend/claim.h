/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMURING_CLAIM_H
#define PMURING_CLAIM_H

#include <linux/types.h>

void pmr_core_reservations(u32 *count, u32 *epoch);
int pmr_core_wait_free(void);

#endif /* PMURING_CLAIM_H */
