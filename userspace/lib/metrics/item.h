/* SPDX-License-Identifier: MIT */
/* An item of a -M list: a built-in's name, or NAME=FORMULA. */
#ifndef PMURING_METRICS_ITEM_H
#define PMURING_METRICS_ITEM_H

#include "columns.h"

typedef int pmr_item_fn(void *context, const char *item, struct pmr_error *error);

/* Calls @visit for each item of a list, until one fails. */
int pmr_items_each(const char *text, pmr_item_fn *visit, void *context, struct pmr_error *error);

/* A pmr_item_fn whose context is a struct pmr_binder. */
int pmr_item_add(void *context, const char *item, struct pmr_error *error);

/* Whether an item asks for this built-in, alone or with its group. */
bool pmr_builtin_is(const struct pmr_builtin *builtin, const char *name);

#endif /* PMURING_METRICS_ITEM_H */
