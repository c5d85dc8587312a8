/* SPDX-License-Identifier: MIT */
/* This is what the public calls keep behind a struct pmuring. */
#ifndef PMURING_API_HANDLE_H
#define PMURING_API_HANDLE_H

#include "capture/reader.h"
#include "capture/writer.h"
#include "events/events.h"
#include "libpmuring.h"
#include "live/live.h"
#include "rows/rows.h"

struct pmuring {
	/* At most one of these two is set. It owns the description and the source. */
	struct pmr_live *live;
	struct pmr_reader *reader;
	struct pmr_run *run; /* After a failed open it may be NULL or incomplete. */
	struct pmr_source *source; /* It is NULL after a failed open, and for a machine alone. */

	struct pmr_rows *rows; /* It is NULL with PMURING_NO_ROWS. */
	const struct pmuring_row *singles; /* These have been taken, and not yet handed out. */
	size_t nr_singles;

	struct pmr_writer *writer;
	struct pmuring_description description;
	char cpu_model[PMR_MODEL_ID_SIZE];
	char box_name[PMR_BOX_NAME_SIZE];
	struct pmr_error error;
};

/* After a failed open its text stays, so that a caller may check only once. */
static inline bool is_open(const struct pmuring *pmuring)
{
	return pmuring && pmuring->source;
}

/* Fails unless the handle is open, and is a capture or a run that has started. */
int pmr_handle_check_started(struct pmuring *pmuring);

/* This is the last step of an open, which is the same for both kinds of source. */
int pmr_handle_attach(struct pmuring *pmuring, struct pmr_source *source,
		      const struct pmuring_options *options);

#endif /* PMURING_API_HANDLE_H */
