// SPDX-License-Identifier: GPL-2.0
/*
 * meter FILE COMMAND...
 *
 * Runs the command, and writes to FILE what it cost, as "name value" lines. On the emulated
 * machine "cost" is every instruction that the machine ran meanwhile; on a physical one it is
 * the nanoseconds that passed.
 */
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pmuvm.h"
#include "base/units.h"

static const char *const tallies[] = {
	"instructions", "reads", "control-reads", "writes", "uncore-reads", "ipis", "self-ipis",
};

int main(int argc, char **argv)
{
	size_t nr = pmuvm_present() ? ARRAY_SIZE(tallies) : 0;
	u64 counts[ARRAY_SIZE(tallies)], start_ns, ns;
	struct rusage usage;
	FILE *file;
	int status;
	pid_t pid;

	if (argc < 3)
		return 2;
	for (size_t i = 0; i < nr; i++)
		counts[i] = pmuvm("count %s", tallies[i]);
	start_ns = pmr_now_ns();
	pid = fork();
	if (!pid) {
		execvp(argv[2], argv + 2);
		perror(argv[2]);
		_exit(127);
	}
	if (pid < 0 || wait4(pid, &status, 0, &usage) < 0)
		return 1;
	ns = pmr_now_ns() - start_ns;
	timeradd(&usage.ru_utime, &usage.ru_stime, &usage.ru_utime);
	for (size_t i = 0; i < nr; i++)
		counts[i] = pmuvm("count %s", tallies[i]) - counts[i];

	file = fopen(argv[1], "w");
	if (!file)
		return 1;
	fprintf(file, "cost %llu\nns %llu\nstart_ns %llu\nwakeups %ld\nkib %ld\ncpu_us %ld\n",
		nr ? counts[0] : ns, ns, start_ns, usage.ru_nvcsw, usage.ru_maxrss,
		usage.ru_utime.tv_sec * 1000000 + usage.ru_utime.tv_usec);
	for (size_t i = 0; i < nr; i++)
		fprintf(file, "%s %llu\n", tallies[i], counts[i]);
	return fclose(file) || !WIFEXITED(status) ? 1 : WEXITSTATUS(status);
}
