/* SPDX-License-Identifier: MIT */
/* These calls mark regions of a program. Include libpmuring.h, not this file. */
#ifndef LIBPMURING_MARKERS_H
#define LIBPMURING_MARKERS_H

/*
 * These take effect in a program that "pmuring stat --regions" or "pmuring record" runs. Anywhere
 * else they do nothing and return 0. Any thread may call them, and they leave errno alone. Regions
 * may nest. A run takes PMURING_MAX_REGIONS names; any further one gives -ENOSPC.
 */
int pmuring_region_begin(const char *name);
int pmuring_region_end(const char *name);

/* Has "pmuring record --keep-last" write the window that ends now. */
int pmuring_trigger(void);

/*
 * Directs the markers of this process, and of what it executes, to the run that gave @fd through
 * pmuring_open_marker(). Call it before the first marker, usually between fork() and exec(); it
 * changes the environment. A program that loses the descriptor gets it again from process @owner,
 * which has it as @owner_fd.
 */
int pmuring_export_marker(int fd, pid_t owner, int owner_fd);

#endif /* LIBPMURING_MARKERS_H */
