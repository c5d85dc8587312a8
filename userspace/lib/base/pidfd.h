/* SPDX-License-Identifier: MIT */
/* glibc wraps the pidfd system calls only from 2.36 on, and older headers lack their numbers. */
#ifndef PMURING_PIDFD_H
#define PMURING_PIDFD_H

#include <sys/syscall.h>
#include <unistd.h>

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif

#ifndef SYS_pidfd_getfd
#define SYS_pidfd_getfd 438
#endif

#endif /* PMURING_PIDFD_H */
