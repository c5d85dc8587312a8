// SPDX-License-Identifier: MIT
/* This file ties a live run to the command that it measures, and to the signals that end it. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "command.h"
#include "destination.h"
#include "passes.h"
#include "session.h"

static struct {
	const struct options *options;
	struct command command;
	int marker;
	bool misused; /* An option turned out to have no use with these events. */
	bool interrupt_ignored; /* The command ignores SIGINT, as a script's background job does. */

	/* The signal handlers use the rest. */
	struct pmuring *volatile pmuring;
	volatile sig_atomic_t signal; /* This is the one that asked for the end. */
	volatile sig_atomic_t from_terminal; /* Then our whole process group got it. */
	volatile sig_atomic_t passed_on;
	u64 signal_ns;
} session = { .marker = -1 };

/* Gives a command that runs the signal that ended the run. */
static void signal_pass_on(void)
{
	pid_t pid = session.command.pid;

	if (!pid || session.command.socket >= 0 || session.passed_on)
		return;
	session.passed_on = session.signal;
	if (session.signal == SIGINT && session.interrupt_ignored)
		kill(pid, SIGTERM);
	else if (!session.from_terminal || getpgid(pid) != getpgrp())
		kill(pid, session.signal);
	/* If it is stopped, the signal would wait for ever. */
	kill(pid, SIGCONT);
}

static void end_request(int number, const siginfo_t *info)
{
	if (!session.signal) {
		session.signal = number;
		session.from_terminal = info->si_code == SI_KERNEL && number == SIGINT;
		session.signal_ns = now_ns();
		pmuring_request_stop(session.pmuring);
		signal_pass_on();
	} else if (now_ns() - session.signal_ns > NSEC_PER_SEC) {
		/* The user insists. Signals close together count as one, since timeout(1) sends two. */
		signal(number, SIG_DFL);
		raise(number);
	}
}

/*
 * The handler acts on the run itself. So the run ends, or the window freezes, at that very moment,
 * even while the reader is stuck in write(). The reader learns of it when it next waits.
 */
static void signal_handler(int number, siginfo_t *info, void *context)
{
	int saved = errno;

	if (number == SIGUSR1)
		pmuring_request_window(session.pmuring);
	else if (number != SIGCHLD)
		end_request(number, info);
	else if (command_has_ended(&session.command))
		pmuring_request_stop(session.pmuring);
	errno = saved;
}

static void signal_handle(int number)
{
	struct sigaction action = { .sa_sigaction = signal_handler,
				    .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP };
	sigset_t set;

	sigfillset(&action.sa_mask);
	sigaction(number, &action, NULL);
	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

static void signals_handle(void)
{
	session.interrupt_ignored = signal(SIGINT, SIG_IGN) == SIG_IGN;
	signal_handle(SIGINT);
	signal_handle(SIGTERM);
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		signal_handle(SIGHUP);
	signal_handle(SIGCHLD);
	signal_handle(SIGUSR1);
}

static int run_open(struct pmuring **pmuring, struct pmuring_options *run)
{
	const struct options *options = session.options;
	char *command = pmuring_shell_join(options->args);
	int ret;

	if (!command)
		return fail_no_memory();
	run->event_lists = options->events;
	run->nr_event_lists = options->nr_events;
	run->flags |= PMURING_LOAD_MODULE | PMURING_PAUSE_WATCHDOG | PMURING_OMIT_PASSES |
		      (options->align ? PMURING_ALIGN : 0);
	if (options->nr_args)
		run->command = command;
	else
		run->flags &= ~PMURING_MARKERS;
	if (!options->run.pid && options->nr_args && !options->all_cpus && !options->run.cpus) {
		run->pid = session.command.pid;
		run->flags |= PMURING_ON_EXEC;
	}
	ret = pmuring_open(pmuring, run);
	free(command);
	session.pmuring = *pmuring;
	if (!ret && (run->flags & PMURING_MARKERS))
		ret = session.marker = pmuring_open_marker(*pmuring);
	return ret < 0 ? checked(*pmuring, ret) : 0;
}

/* Only the events tell whether the options that choose CPUs have anything to act on. */
static int cpus_check(const struct pmuring *pmuring, const struct options *options)
{
	const struct pmuring_stream *stream;
	bool per_core = false, wider = false;

	for (unsigned int i = 0; (stream = pmuring_get_stream(pmuring, i)); i++) {
		if (stream->scope > PMURING_SCOPE_CORE)
			wider = true;
		else if (stream->nr_slots)
			per_core = true;
	}
	session.misused = options->run.uncore_cpus && !wider;
	if (session.misused)
		return fail(
			EINVAL,
			"--uncore-cpus chooses who reads uncore and energy events, and there is none: to choose the CPUs that are counted, use -C");
	if (options->run.cpus && !per_core)
		note("these events count the whole machine, and -C only keeps their reads off those CPUs: --per socket splits them");
	return 0;
}

int session_open(struct pmuring **pmuring, const struct options *options,
		 struct pmuring_options *run)
{
	bool owns_stdout = !options->on_stderr && destination_is_stdout(options->output);
	int ret = options->nr_args ? command_hold(&session.command, options->args, owns_stdout) : 0;

	*pmuring = NULL;
	session.options = options;
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	ret = ret ?: run_open(pmuring, run);
	ret = ret ?: cpus_check(*pmuring, options);
	if (!ret && options->pin)
		ret = checked(*pmuring, pmuring_pin(*pmuring, session.command.pid));
	if (!ret)
		pmuring_avoid_sampled_cpus(*pmuring);
	return ret;
}

int session_start(void)
{
	struct pmuring *pmuring = session.pmuring;
	int ret;

	signals_handle();
	do
		ret = pmuring_start(pmuring);
	while (ret == -EINTR && !session.signal);
	if (ret)
		return checked(pmuring, ret);
	/* These signals may have come too early for the handler to act. */
	if (session.signal || command_has_ended(&session.command))
		return checked(pmuring, pmuring_stop(pmuring));
	return session.command.pid ? command_release(&session.command, session.marker) : 0;
}

static int command_end(struct command *command)
{
	bool held = command->socket >= 0;
	bool cut = !held && !command_has_ended(command);
	int status;

	if (cut && !session.signal)
		return command_terminate(command);
	if (cut)
		signal_pass_on();
	status = command_reap(command);
	/* A shell breaks off its loop only if its child dies of the Ctrl-C, as the command did. */
	if (session.from_terminal && status == 128 + SIGINT) {
		signal(SIGINT, SIG_DFL);
		raise(SIGINT);
	}
	return held && session.signal ? 128 + session.signal : status;
}

int session_close(int status)
{
	struct pmuring *pmuring = session.pmuring;
	int command_status = 0;

	session.pmuring = NULL;
	passes_print(pmuring, session.options);
	pmuring_close(pmuring);
	if (session.marker >= 0)
		close(session.marker);
	if (session.command.pid)
		command_status = command_end(&session.command);
	if (session.misused)
		status = EXIT_USAGE;
	return session.command.failure ?: status ?: command_status;
}
