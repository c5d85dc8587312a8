/* SPDX-License-Identifier: MIT */
/*
 * These calls read and write captures, which hold a run's description and its records in a file.
 * Include libpmuring.h, not this file.
 */
#ifndef LIBPMURING_CAPTURE_H
#define LIBPMURING_CAPTURE_H

/* Use one of the next two, which pass the size. */
int pmuring_open_capture_sized(struct pmuring **pmuring, int fd, const char *name,
			       const struct pmuring_options *options, size_t size);

/*
 * Opens a capture, which needs neither root nor the module. The options choose its rows, and their
 * metrics are added to those that were recorded. An option that chooses what is sampled is refused.
 * It sets *@pmuring even when it fails; close it in either case.
 */
static inline int pmuring_open_capture(struct pmuring **pmuring, const char *path,
				       const struct pmuring_options *options)
{
	return pmuring_open_capture_sized(pmuring, -1, path, options, sizeof(*options));
}

/* Does the same for a regular file that is open on @fd, which it duplicates. Messages use @name. */
static inline int pmuring_open_capture_fd(struct pmuring **pmuring, int fd, const char *name,
					  const struct pmuring_options *options)
{
	return pmuring_open_capture_sized(pmuring, fd, name, options, sizeof(*options));
}

/*
 * A capture's records end without a failure where the file is cut or damaged, so that what comes
 * before is not lost. Call this after reading: it fails if damage was met, and gives a notice if
 * the file was only cut short. It returns 0 for a live run.
 */
int pmuring_check_capture(struct pmuring *pmuring);

/* Returns 1 if @path is a regular file that begins as a capture does, and otherwise 0. */
int pmuring_is_capture(const char *path);

/*
 * Begins a capture of a run that has started, or of a flight recorder's window. @fd may be a pipe,
 * and stays the caller's. Messages use @name.
 */
int pmuring_write_begin(struct pmuring *pmuring, int fd, const char *name);

/*
 * Appends one block of unread records, and consumes them. Returns how many, which is 0 once there
 * are none. After a failure the capture is cut short, and nothing more can be added to it.
 */
long pmuring_write(struct pmuring *pmuring);

/* Appends all that is unread, and the block which says that the capture is whole. */
int pmuring_write_end(struct pmuring *pmuring);

/* This is what a capture has been given so far. Later releases may add fields at its end. */
struct pmuring_written {
	uint64_t bytes;
	/* These three count the ticks of all streams together. */
	uint64_t samples;
	uint64_t missed;
	uint64_t lost;
	uint64_t markers;
	uint64_t end_ns; /* This is the latest record's time, from tick 0. */
	uint32_t status; /* It has every PMURING_STATUS_* bit that some record has. */
};

/* The result is NULL if no capture was begun, and is valid until the next one is. */
const struct pmuring_written *pmuring_get_written(const struct pmuring *pmuring);

#endif /* LIBPMURING_CAPTURE_H */
