/* SPDX-License-Identifier: MIT */
/*
 * A capture is read at many offsets. Hundreds of streams visit the same block headers, so small
 * reads are cached.
 */
#ifndef PMURING_CAPTURE_FILE_H
#define PMURING_CAPTURE_FILE_H

#include "port.h"

#define PMR_FILE_PAGE 4096
#define PMR_FILE_PAGES 64

struct pmr_file {
	int fd;
	u64 size; /* This is its size when it was opened, without any zeros at its end. */
	/* Each page holds the file up to this offset, or nothing if that is 0. */
	u64 page_end[PMR_FILE_PAGES];
	u8 page[PMR_FILE_PAGES][PMR_FILE_PAGE];
};

/* Finds the size of a file that is zeroed but for its descriptor. Returns 0 or a negative errno. */
int pmr_file_measure(struct pmr_file *file);

/* Returns 0 or a negative errno, which is -ENODATA for bytes that lie past the end. */
int pmr_file_read(struct pmr_file *file, void *bytes, size_t size, u64 offset);

bool pmr_file_is_capture(const char *path);

#endif /* PMURING_CAPTURE_FILE_H */
