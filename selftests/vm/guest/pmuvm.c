// SPDX-License-Identifier: GPL-2.0
/* Sends its arguments to the model as a command. With --init it is the guest's process 1. */
#include <err.h>
#include <fcntl.h>
#include <linux/random.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pmuvm.h"

static _Alignas(int) char buffer[1 << 17];

static int send_command(char **words)
{
	size_t length = 0;
	bool obeyed;

	for (; *words && length < sizeof(buffer); words++)
		length += snprintf(buffer + length, sizeof(buffer) - length, "%s ", *words);
	obeyed = pmuvm_exchange(buffer, sizeof(buffer));
	fputs(buffer, obeyed ? stdout : stderr);
	return !obeyed;
}

static void init_exec(char **command, int out, int error)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	if (*command) {
		dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
		dup2(out, STDOUT_FILENO);
		dup2(error, STDERR_FILENO);
		execvp(*command, command);
	} else {
		ioctl(STDIN_FILENO, TIOCSCTTY, 1);
		execlp("bash", "bash", NULL);
	}
	err(127, "%s", *command ?: "bash");
}

static void init_relay(int fd, enum pmuvm_call call)
{
	ssize_t length = read(fd, buffer, sizeof(buffer));

	if (length > 0)
		pmuvm_call(call, buffer, length);
}

/* Reaps orphans too. Returns the exit status of @child, or -1 while it runs. */
static int init_reap(int signals, pid_t child)
{
	struct signalfd_siginfo info;
	int status;
	pid_t pid;

	if (read(signals, &info, sizeof(info)) < 0)
		return -1;
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		if (pid == child)
			return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return -1;
}

/* Linux would otherwise spin for a second on the first request for a random number. */
static void init_credit_entropy(void)
{
	int fd = open("/dev/urandom", O_WRONLY | O_CLOEXEC);
	struct rand_pool_info *info = (void *)buffer;

	info->buf_size = 64;
	info->entropy_count = 8 * info->buf_size;
	if (ioctl(fd, RNDADDENTROPY, info))
		err(1, "/dev/urandom");
	close(fd);
}

static int init_run(const char *folder, char **command)
{
	struct pollfd fds[3];
	int out[2], error[2];
	sigset_t children;
	int status = -1;
	pid_t child;

	init_credit_entropy();
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	sigprocmask(SIG_BLOCK, &children, NULL);
	if (chdir(folder) || pipe2(out, O_CLOEXEC) || pipe2(error, O_CLOEXEC))
		err(1, "%s", folder);
	child = fork();
	if (!child)
		init_exec(command, out[1], error[1]);

	fds[0] = (struct pollfd){ out[0], POLLIN };
	fds[1] = (struct pollfd){ error[0], POLLIN };
	fds[2] = (struct pollfd){ signalfd(-1, &children, SFD_CLOEXEC), POLLIN };
	while (status < 0) {
		if (poll(fds, 3, -1) < 0)
			continue;
		if (fds[2].revents) {
			status = init_reap(fds[2].fd, child);
			poll(fds, 2, 0);
		}
		if (fds[0].revents)
			init_relay(out[0], PMUVM_CALL_STDOUT);
		if (fds[1].revents)
			init_relay(error[0], PMUVM_CALL_STDERR);
	}
	sync();
	return (int)pmuvm_call(PMUVM_CALL_EXIT, NULL, status).rax;
}

int main(int argc, char **argv)
{
	if (!pmuvm_present())
		errx(1, "this is not the emulated machine: start it with selftests/vm/run");
	if (argc > 2 && !strcmp(argv[1], "--init"))
		return init_run(argv[2], argv + 3);
	return send_command(argv + 1);
}
