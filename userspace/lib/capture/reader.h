/* SPDX-License-Identifier: MIT */
/* A reader turns a capture into a run's description and a source of its records. */
#ifndef PMURING_CAPTURE_READER_H
#define PMURING_CAPTURE_READER_H

#include "run/run.h"

struct pmr_reader;

/* Reads the description from a duplicate of @fd, or from the file @name if @fd is negative. */
int pmr_reader_open(struct pmr_reader **reader, int fd, const char *name, struct pmr_error *error);

/*
 * Its streams can be read in any order, and never give -EAGAIN. They end where the
 * file is cut or damaged, so what comes before is not lost: ask pmr_reader_check().
 */
struct pmr_source *pmr_reader_source(struct pmr_reader *reader);

/* Fails if damage has been met. A capture that is only cut short gets a notice. */
int pmr_reader_check(const struct pmr_reader *reader, struct pmr_error *error);

/* Calls @progress after each mebibyte of records, with the share read so far, from 0 to 1. */
void pmr_reader_watch(struct pmr_reader *reader, void (*progress)(void *context, double share),
		      void *context);

void pmr_reader_close(struct pmr_reader *reader);

#endif /* PMURING_CAPTURE_READER_H */
