/* SPDX-License-Identifier: MIT */
/* Modifiers follow an event: perf's :u and :k, and the :c1:e1 of Intel's metrics and of libpfm4. */
#ifndef PMURING_EVENTS_MODIFIERS_H
#define PMURING_EVENTS_MODIFIERS_H

#include "base/error.h"
#include "rules.h"

struct pmr_modifiers {
	u64 rings;
	struct {
		const char *field;
		u64 value;
	} fields[6];
	unsigned int nr_fields;
};

/* Cuts the modifiers off the end of @text. */
int pmr_modifiers_cut(char *text, struct pmr_modifiers *modifiers, struct pmr_error *error);

/* Reads all of @text, such as "u" or ":k:c1", as modifiers. */
int pmr_modifiers_read(char *text, struct pmr_modifiers *modifiers, struct pmr_error *error);

/* Returns whether @word is perf's letters, with one among them that only steers its scheduling. */
bool pmr_modifier_is_perfs(const char *word);

/* Fails with the reason why @word, which follows an event, is not taken. */
int pmr_modifier_refuse(const char *word, struct pmr_error *error);

int pmr_modifiers_apply(const struct pmr_modifiers *modifiers, const struct pmr_rules *rules,
			struct pmuring_event *event, struct pmr_error *error);

#endif /* PMURING_EVENTS_MODIFIERS_H */
