// SPDX-License-Identifier: MIT
/* This file forks the measured command, holds it until the run has started, and ends it. */
#include <fcntl.h>
#include <limits.h>
#include <paths.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "common/options.h"
#include "process_tree.h"

/*
 * This message lets the command go. It carries the marker descriptor and the tool's own number for
 * it.
 */
struct go {
	int marker;
	struct iovec data;
	struct msghdr message;
	char control[CMSG_SPACE(sizeof(int))] __attribute__((aligned(sizeof(long))));
};

static void go_init(struct go *go, int marker)
{
	*go = (struct go){
		.marker = marker,
		.data = { &go->marker, sizeof(go->marker) },
		.message = { .msg_iov = &go->data,
			     .msg_iovlen = 1,
			     .msg_control = go->control,
			     .msg_controllen = sizeof(go->control) },
	};
}

static int file_check(const char *path)
{
	struct stat file;

	if (stat(path, &file))
		return errno == EACCES ? EACCES : ENOENT;
	return S_ISREG(file.st_mode) && !access(path, X_OK) ? 0 : EACCES;
}

/*
 * Returns the errno that execvp() would give, so that it is known before any register is touched.
 */
static int name_check(const char *name)
{
	const char *folder = getenv("PATH") ?: _PATH_DEFPATH;
	char path[PATH_MAX];
	int errnum = ENOENT;

	if (!*name || strchr(name, '/'))
		return file_check(name);
	do {
		int length = (int)strcspn(folder, ":");

		snprintf(path, sizeof(path), "%.*s%s%s", length, folder, length ? "/" : "", name);
		if (!file_check(path))
			return 0;
		if (!access(path, F_OK))
			errnum = EACCES;
		folder += length;
	} while (*folder++);
	return errnum;
}

static int command_fail(struct command *command, int errnum)
{
	const char *name = command->name;

	command->failure = errnum == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
	if (errnum == ENOENT && command->pid)
		return fail(
			errnum,
			"cannot run '%s': its interpreter is missing; check its first line, and its line ends",
			name);
	if (errnum == ENOENT && !strchr(name, '/') && !file_check(name))
		return fail(errnum, "command '%s' is not in PATH: write ./%s", name, name);
	if (errnum == ENOENT)
		return fail(errnum, "command '%s' not found: check its %s", name,
			    strchr(name, '/') ? "path" : "spelling, and PATH");
	if (errnum == EACCES)
		return fail(errnum, "cannot run '%s': it is not an executable file; see 'chmod +x'",
			    name);
	return fail(errnum, "cannot run '%s': %s", name, strerror(errnum));
}

static void marker_inherit(struct go *go)
{
	const struct cmsghdr *header = CMSG_FIRSTHDR(&go->message);
	int fd;

	if (!header)
		return;
	memcpy(&fd, CMSG_DATA(header), sizeof(fd));
	pmuring_export_marker(fd, getppid(), go->marker);
}

static void __attribute__((noreturn)) child_main(int socket, char **argv, bool stdout_to_stderr)
{
	struct go go;
	int errnum;

	if (stdout_to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	go_init(&go, -1);
	if (TEMP_FAILURE_RETRY(recvmsg(socket, &go.message, MSG_CMSG_CLOEXEC)) <= 0)
		_exit(EXIT_REFUSED);
	marker_inherit(&go);
	execvp(argv[0], argv);
	errnum = errno;
	send(socket, &errnum, sizeof(errnum), MSG_NOSIGNAL);
	_exit(EXIT_NOT_EXECUTABLE);
}

int command_hold(struct command *command, char **argv, bool stdout_to_stderr)
{
	int errnum = name_check(argv[0]);
	int sockets[2];
	pid_t pid;

	*command = (struct command){ .name = argv[0], .socket = -1 };
	if (errnum)
		return command_fail(command, errnum);
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets))
		return fail(errno, "cannot start the command: %m");
	pid = fork();
	if (!pid) {
		close(sockets[0]);
		child_main(sockets[1], argv, stdout_to_stderr);
	}
	errnum = errno;
	close(sockets[1]);
	if (pid < 0) {
		close(sockets[0]);
		return fail(errnum, "cannot start the command: %s", strerror(errnum));
	}
	command->pid = pid;
	command->socket = sockets[0];
	return 0;
}

int command_release(struct command *command, int marker)
{
	struct cmsghdr *header;
	int errnum = 0;
	struct go go;

	go_init(&go, marker);
	header = CMSG_FIRSTHDR(&go.message);
	*header = (struct cmsghdr){ CMSG_LEN(sizeof(marker)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(header), &marker, sizeof(marker));
	if (marker < 0)
		go.message.msg_controllen = 0;
	/* A successful exec closes the other end. So does a signal, which its status tells. */
	if (sendmsg(command->socket, &go.message, MSG_NOSIGNAL) >= 0)
		TEMP_FAILURE_RETRY(recv(command->socket, &errnum, sizeof(errnum), 0));
	else if (errno != EPIPE)
		errnum = errno;
	close(command->socket);
	command->socket = -1;
	return errnum ? command_fail(command, errnum) : 0;
}

bool command_has_ended(const struct command *command)
{
	siginfo_t info = {};

	return command->pid && !waitid(P_PID, command->pid, &info, WEXITED | WNOHANG | WNOWAIT) &&
	       info.si_pid;
}

int command_reap(struct command *command)
{
	int status = 0;

	if (command->socket >= 0)
		close(command->socket);
	TEMP_FAILURE_RETRY(waitpid(command->pid, &status, 0));
	command->pid = 0;
	return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int command_terminate(struct command *command)
{
	enum process_tree_fate fate = process_tree_end(command->pid);
	int status;

	if (fate == PROCESS_TREE_KILLED)
		note("'%s' or a child of it still ran %d s after SIGTERM, and got SIGKILL",
		     command->name, PROCESS_GRACE_SECONDS);
	if (fate == PROCESS_TREE_REMAINS) {
		fail(EPERM, "'%s' (pid %d) or a child of it cannot be ended, and still runs",
		     command->name, command->pid);
		return failure_print();
	}
	status = command_reap(command);
	if (status == 128 + SIGTERM || (status == 128 + SIGKILL && fate == PROCESS_TREE_KILLED))
		return 0;
	return status;
}
