/* SPDX-License-Identifier: MIT */
/* A field is a named part of a unit's control word or second register, such as umask. */
#ifndef PMURING_EVENTS_FIELDS_H
#define PMURING_EVENTS_FIELDS_H

#include "core.h"
#include "message.h"

/* Returns the field of this name, in any case, or NULL. */
const struct pmr_field *pmr_field_find(const struct pmr_rules *rules, const char *name);

/* Returns the bits of the field of this name, or 0 if the unit has none. */
u64 pmr_field_mask(const struct pmr_rules *rules, const char *name);

u64 pmr_field_get(const struct pmr_field *field, const struct pmuring_event *event);

/* Fails with -EINVAL if the unit has no such field, and with -ERANGE if @value is too wide. */
int pmr_field_set(const struct pmr_rules *rules, struct pmuring_event *event, const char *name,
		  u64 value, struct pmr_error *error);

/* Sets a field from a term such as "umask=0x20". A term with no value sets it to 1. */
int pmr_term_apply(const struct pmr_rules *rules, struct pmuring_event *event, const char *key,
		   const char *value, struct pmr_error *error);

/* Returns the name of the field that fills one of a core PMU's second registers. */
const char *pmr_extra_field(enum pmr_extra extra);

/* Appends an event as perf would spell it, such as cpu/event=0xd1,umask=0x20/u. */
void pmr_event_append(char *text, const struct pmr_rules *rules, const struct pmuring_event *event);

#endif /* PMURING_EVENTS_FIELDS_H */
