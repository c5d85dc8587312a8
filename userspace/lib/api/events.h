/* SPDX-License-Identifier: MIT */
/* This is what lies behind the public handle for listing and explaining events. */
#ifndef PMURING_API_EVENTS_H
#define PMURING_API_EVENTS_H

#include "events/message.h"
#include "events/resolver.h"
#include "libpmuring.h"

struct pmuring_catalog {
	struct pmr_machine machine;
	struct pmr_resolver *resolver; /* This is NULL if the open failed. */
	struct pmr_error error;
	struct pmuring_catalog_info info;
	char model[PMR_MODEL_ID_SIZE];
	char borrowed_from[PMR_MODEL_ID_SIZE];
	char advice[PMR_TEXT_SIZE];
};

/* After a failed open every call fails and keeps the text, so that a caller may check only once. */
static inline bool pmr_catalog_is_open(const struct pmuring_catalog *catalog)
{
	return catalog && catalog->resolver;
}

#endif /* PMURING_API_EVENTS_H */
