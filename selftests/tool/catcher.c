// SPDX-License-Identifier: GPL-2.0
/* catcher PID: holds that process just before its next pwrite(), until we are killed. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	pid_t pid = (pid_t)strtol(argv[argc - 1], NULL, 10);
	struct user_regs_struct regs = {};

	setlinebuf(stdout);
	if (ptrace(PTRACE_SEIZE, pid, 0, PTRACE_O_TRACESYSGOOD) ||
	    ptrace(PTRACE_INTERRUPT, pid, 0, 0) || waitpid(pid, NULL, 0) != pid)
		err(1, "attach");
	puts("attached");
	while (regs.orig_rax != SYS_pwrite64)
		if (ptrace(PTRACE_SYSCALL, pid, 0, 0) || waitpid(pid, NULL, 0) != pid ||
		    ptrace(PTRACE_GETREGS, pid, 0, &regs))
			err(1, "trace");
	puts("caught");
	pause();
	return 0;
}
