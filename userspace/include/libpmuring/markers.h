/* SPDX-License-Identifier: MIT */
/* These calls mark regions of a program. Include libpmuring.h, not this file. */
#ifndef LIBPMURING_MARKERS_H
#define LIBPMURING_MARKERS_H

/*
 * Markers, for a program that "pmuring stat --regions" or "pmuring record" runs. Anywhere
 * else they do nothing and return 0. Any thread may call them, and they leave errno alone.
 * Regions may nest. A run takes PMURING_MAX_REGIONS names; any further one gives -ENOSPC.
 */
int pmuring_region_begin(const char *name);
int pmuring_region_end(const char *name);

/* Has "pmuring record --keep-last" write the window that ends now. */
int pmuring_trigger(void);

#endif /* LIBPMURING_MARKERS_H */
