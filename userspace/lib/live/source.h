/* SPDX-License-Identifier: MIT */
/* The rings of a live run are read through a pmr_source, as a capture is. */
#ifndef PMURING_LIVE_SOURCE_H
#define PMURING_LIVE_SOURCE_H

#include "live.h"

void pmr_live_source_init(struct pmr_live *live);

#endif /* PMURING_LIVE_SOURCE_H */
