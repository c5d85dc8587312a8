// SPDX-License-Identifier: MIT
/*
 * These are the calls that a measured program makes. They take no lock, so they also work after
 * fork(), and they use nothing else of the library.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "libpmuring.h"
#include "base/pidfd.h"

/*
 * This variable tells a program where its marker descriptor is. It holds "FD,PID,FD": the one that
 * was inherited, and then the process and the descriptor from which to get it again.
 */
#define VARIABLE "PMURING_MARKER"

/* This lies above the descriptors that programs and shell scripts take by number. */
#define FD_FLOOR 40

#define FD_OFF (-1)
#define FD_UNKNOWN (-2)
#define NR_BUCKETS (2 * PMURING_MAX_REGIONS)

struct name {
	unsigned int region;
	char text[];
};

static atomic_int marker_fd = FD_UNKNOWN;
static struct name *names[NR_BUCKETS];

static bool is_marker(const char *process, int fd)
{
	char path[64], target[64] = "";

	snprintf(path, sizeof(path), "/proc/%s/fd/%d", process, fd);
	return readlink(path, target, sizeof(target) - 1) > 0 &&
	       !strncmp(target, "anon_inode:", strlen("anon_inode:")) && strstr(target, "pmuring");
}

/* Launchers such as Python's subprocess and mpirun close what they inherit. */
static int marker_find(void)
{
	const char *variable = secure_getenv(VARIABLE);
	int inherited, original, tool, copy, fd;
	char pid[12];

	if (!variable || sscanf(variable, "%9d,%9[0-9],%9d", &inherited, pid, &original) != 3)
		return FD_OFF;
	if (is_marker("self", inherited))
		return inherited;
	if (!is_marker(pid, original))
		return FD_OFF;
	tool = (int)syscall(SYS_pidfd_open, strtol(pid, NULL, 10), 0);
	if (tool < 0)
		return FD_OFF;
	copy = (int)syscall(SYS_pidfd_getfd, tool, original, 0);
	close(tool);
	if (copy < 0)
		return FD_OFF;
	fd = fcntl(copy, F_DUPFD_CLOEXEC, FD_FLOOR);
	close(copy);
	return fd < 0 ? FD_OFF : fd;
}

/*
 * This never closes @stale, which is the program's own by now. A thread that loses a race leaks a
 * descriptor.
 */
static int marker_replace(int stale)
{
	int fd = marker_find();

	return atomic_compare_exchange_strong(&marker_fd, &stale, fd) ? fd : stale;
}

/* Returns 0, also when nobody is listening, or a negative errno. */
static int marker_call(unsigned long request, unsigned long argument)
{
	int fd = atomic_load_explicit(&marker_fd, memory_order_relaxed);
	int errnum;

	if (fd == FD_UNKNOWN)
		fd = marker_replace(fd);
	for (bool again = false; fd >= 0; again = true) {
		if (!ioctl(fd, request, argument))
			return 0;
		errnum = errno;
		if (errnum == ESHUTDOWN) {
			atomic_store(&marker_fd, FD_OFF);
			return 0;
		}
		if (again || is_marker("self", fd))
			return -errnum;
		fd = marker_replace(fd);
	}
	return 0;
}

static unsigned int name_hash(const char *text)
{
	unsigned int hash = 2166136261U; /* This is the FNV-1a hash. */

	for (; *text; text++)
		hash = (hash ^ (unsigned char)*text) * 16777619U;
	return hash;
}

/* A long name, such as a C++ function's, keeps its start and gets a hash to stay distinct. */
static void name_shorten(char name[PMURING_REGION_NAME_SIZE], const char *text)
{
	int length = PMURING_REGION_NAME_SIZE - sizeof("~12345678");

	if (snprintf(name, PMURING_REGION_NAME_SIZE, "%s", text) < PMURING_REGION_NAME_SIZE)
		return;
	while (length && (text[length] & 0xc0) == 0x80)
		length--;
	snprintf(name, PMURING_REGION_NAME_SIZE, "%.*s~%08x", length, text, name_hash(text));
}

static int name_add(const char *text, struct name **bucket)
{
	struct pmuring_region region = {};
	struct name *name, *none = NULL;
	size_t size = strlen(text) + 1;
	int ret;

	name_shorten(region.name, text);
	ret = marker_call(PMURING_IOC_ADD_REGION, (unsigned long)&region);
	if (ret || atomic_load(&marker_fd) == FD_OFF)
		return ret;
	name = malloc(sizeof(*name) + size);
	if (name) {
		name->region = region.region;
		memcpy(name->text, text, size);
		if (!__atomic_compare_exchange_n(bucket, &none, name, false, __ATOMIC_RELEASE,
						 __ATOMIC_RELAXED))
			free(name);
	}
	return (int)region.region;
}

static int name_region(const char *text)
{
	unsigned int hash = name_hash(text);

	for (unsigned int i = 0; i < NR_BUCKETS; i++) {
		struct name **bucket = &names[(hash + i) % NR_BUCKETS];
		const struct name *name = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);

		if (!name)
			return name_add(text, bucket);
		if (!strcmp(name->text, text))
			return (int)name->region;
	}
	return -ENOSPC;
}

static int marker_set(unsigned long request, const char *name)
{
	int saved, ret;

	if (atomic_load_explicit(&marker_fd, memory_order_relaxed) == FD_OFF)
		return 0;
	saved = errno;
	ret = name ? name_region(name) : -EINVAL;
	if (ret >= 0)
		ret = marker_call(request, ret);
	errno = saved;
	return ret;
}

int pmuring_region_begin(const char *name)
{
	return marker_set(PMURING_IOC_BEGIN, name);
}

int pmuring_region_end(const char *name)
{
	return marker_set(PMURING_IOC_END, name);
}

int pmuring_export_marker(int fd, pid_t owner, int owner_fd)
{
	int inherited = fcntl(fd, F_DUPFD, FD_FLOOR);
	char value[48];

	/* If no number is free that high, the program can still get the descriptor from its owner. */
	if (inherited < 0 && errno == EBADF)
		return -EBADF;
	snprintf(value, sizeof(value), "%d,%d,%d", inherited, owner, owner_fd);
	return setenv(VARIABLE, value, 1) ? -errno : 0;
}

int pmuring_trigger(void)
{
	int saved = errno;
	int ret = marker_call(PMURING_IOC_TRIGGER, 0);

	errno = saved;
	return ret;
}
