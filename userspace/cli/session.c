// SPDX-License-Identifier: MIT
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "command.h"
#include "destination.h"
#include "live/refusal.h"
#include "live/live.h"
#include "session.h"
#include "base/units.h"

/* The longest that records lie unread when too few come to reach the watermark. */
#define PROMPT_TIMEOUT_MS 500
#define LAZY_TIMEOUT_MS 1000

struct session {
	const struct options *options;
	unsigned int flags;
	struct pmr_live sampler;
	bool has_sampler;
	struct command command;
	int marker;
	bool misused; /* an option turned out to have no use with these events */
	bool interrupt_ignored; /* by the command, as in a script's background job */
	/* Shared with the signal handlers. */
	volatile sig_atomic_t running;
	volatile sig_atomic_t signal; /* that asked for the end */
	volatile sig_atomic_t from_terminal; /* which sends it to our whole process group */
	volatile sig_atomic_t passed_on;
	u64 signal_ns;
};

static struct session *signalled;

/*
 * The handlers call the module themselves. So the run ends, or the window freezes, at
 * that very moment even while the reader is stuck in write(), and the reader learns of
 * it through the one descriptor that it waits on.
 */
static void handler_ioctl(unsigned long request)
{
	int saved = errno;

	if (signalled && signalled->running)
		ioctl(signalled->sampler.device, request);
	errno = saved;
}

/* Gives a command that runs the signal that ended the run. */
static void signal_pass_on(struct session *session)
{
	pid_t pid = session->command.pid;

	if (!pid || session->command.socket >= 0 || session->passed_on)
		return;
	session->passed_on = session->signal;
	if (session->signal == SIGINT && session->interrupt_ignored)
		kill(pid, SIGTERM);
	else if (!session->from_terminal || getpgid(pid) != getpgrp())
		kill(pid, session->signal);
	/* If it is stopped, the signal would wait for ever. */
	kill(pid, SIGCONT);
}

static void end_handler(int number, siginfo_t *info, void *context)
{
	int saved = errno;

	if (!signalled)
		return;
	if (!signalled->signal) {
		signalled->signal = number;
		signalled->from_terminal = info->si_code == SI_KERNEL && number == SIGINT;
		signalled->signal_ns = pmr_now_ns();
		handler_ioctl(PMURING_IOC_STOP);
		signal_pass_on(signalled);
	} else if (pmr_now_ns() - signalled->signal_ns > NSEC_PER_SEC) {
		/* The user insists. Signals close together are one: timeout(1) sends two. */
		signal(number, SIG_DFL);
		raise(number);
	}
	errno = saved;
}

static void child_handler(int number, siginfo_t *info, void *context)
{
	int saved = errno;

	if (signalled && command_has_ended(&signalled->command))
		handler_ioctl(PMURING_IOC_STOP);
	errno = saved;
}

static void window_handler(int number, siginfo_t *info, void *context)
{
	if (signalled && signalled->options->keep_last_ns)
		handler_ioctl(PMURING_IOC_FREEZE);
}

static void signal_handle(int number, void (*handler)(int, siginfo_t *, void *))
{
	struct sigaction action = { .sa_sigaction = handler,
				    .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP };
	sigset_t set;

	sigfillset(&action.sa_mask);
	sigaction(number, &action, NULL);
	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

static void signals_handle(struct session *session)
{
	signalled = session;
	session->interrupt_ignored = signal(SIGINT, SIG_IGN) == SIG_IGN;
	signal_handle(SIGINT, end_handler);
	signal_handle(SIGTERM, end_handler);
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		signal_handle(SIGHUP, end_handler);
	signal_handle(SIGCHLD, child_handler);
	signal_handle(SIGUSR1, window_handler);
}

/* "out.csv" becomes "out.2.csv", so that no pass overwrites another's. */
static void pass_output_print(FILE *stream, const char *path, unsigned int pass)
{
	const char *dot;
	char *name;

	fputs(" -o ", stream);
	if (destination_is_stream(path)) {
		pmuring_shell_quote(stream, path ?: "-");
		return;
	}
	dot = strrchr(basename(path), '.') ?: strchr(path, '\0');
	if (asprintf(&name, "%.*s.%u%s", (int)(dot - path), path, pass, dot) < 0)
		return;
	pmuring_shell_quote(stream, name);
	free(name);
}

static void passes_print(const struct session *session)
{
	const struct options *options = session->options;
	char **passes = session->sampler.passes;

	fputs("These passes fit:\n", stderr);
	for (unsigned int i = 0; passes[i]; i++) {
		fprintf(stderr, "  %s %s", options->rerun, passes[i]);
		if (options->output_given)
			pass_output_print(stderr, options->output, i + 1);
		if (options->nr_args)
			fprintf(stderr, " -- %s", session->sampler.run.command);
		fputc('\n', stderr);
	}
	if (options->uncore_cpus)
		fputs("Add --uncore-cpus to those that have an uncore or energy event.\n", stderr);
}

static int sampler_open(struct session *session, struct pmr_error *error)
{
	const struct options *options = session->options;
	struct pmr_live_request request = {
		.events = options->events,
		.metrics = options->metrics,
		.cpu_model = options->cpu_model,
		.events_dir = options->events_dir,
		.cpus = options->cpus,
		.uncore_cpus = options->uncore_cpus,
		.pid = options->pid,
		.flags = (options->align ? PMURING_CONFIG_ALIGN : 0) |
			 (options->keep_last_ns ? PMURING_CONFIG_OVERWRITE : 0),
		.interval_ns = options->interval_ns,
		.duration_ns = options->duration_ns,
		.keep_last_ns = options->keep_last_ns,
		.latency_ns = session->flags & SESSION_PROMPT ? PMURING_MAX_CHECK_NS : 0,
		.markers = options->nr_args && (session->flags & SESSION_MARKERS),
		.load_module = true,
		.pause_watchdog = true,
	};
	char *command = pmuring_shell_join(options->args);
	int ret;

	if (!command)
		return pmr_no_memory(error);
	if (!options->pid && options->nr_args && !options->all_cpus && !options->cpus) {
		request.pid = session->command.pid;
		request.flags |= PMURING_CONFIG_ON_EXEC;
	}
	if (request.pid)
		request.flags |= PMURING_CONFIG_TASK;
	ret = pmr_live_open(&session->sampler, &request, error);
	session->has_sampler = true;
	if (options->nr_args)
		session->sampler.run.command = command;
	else
		free(command);
	if (ret || !request.markers)
		return ret;
	session->marker = ioctl(session->sampler.device, PMURING_IOC_OPEN_MARKER);
	return session->marker < 0 ? pmr_fail(error, errno, "cannot set up markers: %m") : 0;
}

/* Only the events tell whether the options that choose CPUs have anything to act on. */
static int cpus_check(struct session *session, struct pmr_error *error)
{
	const struct options *options = session->options;
	const struct pmr_run *run = &session->sampler.run;
	bool per_core = false, wider = false;

	for (unsigned int i = 0; i < run->nr_streams; i++) {
		if (run->streams[i].info.scope > PMURING_SCOPE_CORE)
			wider = true;
		else if (run->streams[i].info.nr_slots)
			per_core = true;
	}
	session->misused = options->uncore_cpus && !wider;
	if (session->misused)
		return pmr_fail(
			error, EINVAL,
			"--uncore-cpus chooses who reads uncore and energy events, and there is none: to choose the CPUs that are counted, use -C");
	if (options->cpus && !per_core)
		pmr_notice(
			error,
			"these events count the whole machine, and -C only keeps their reads off those CPUs: --per socket splits them");
	return 0;
}

/* Keeps to the CPUs, of those allowed, whose domain in @scope takes no samples, if any. */
static bool reader_confine(const struct pmr_run *run, enum pmuring_scope scope, bool shared_too)
{
	const struct pmr_machine *machine = &run->machine;
	struct pmr_cpuset allowed, sampled = {}, chosen = {};

	if (sched_getaffinity(0, sizeof(allowed), allowed.bits))
		return false;
	for (unsigned int i = 0; i < run->nr_streams; i++) {
		const struct pmuring_stream *stream = &run->streams[i].info;

		if (stream->cpu < machine->nr_cpus &&
		    (stream->kind == PMURING_STREAM_CPU || shared_too))
			pmr_cpuset_add(&sampled, machine->cpus[stream->cpu].domain[scope]);
	}
	for (unsigned int cpu = 0; cpu < machine->nr_cpus; cpu++)
		if (pmr_cpuset_has(&allowed, cpu) &&
		    !pmr_cpuset_has(&sampled, machine->cpus[cpu].domain[scope]))
			pmr_cpuset_add(&chosen, cpu);
	return pmr_cpuset_count(&chosen) && !sched_setaffinity(0, sizeof(chosen), chosen.bits);
}

/* A sibling thread would still share the sampled core's pipeline and caches. */
static void reader_move(const struct pmr_run *run)
{
	if (!reader_confine(run, PMURING_SCOPE_CORE, false))
		reader_confine(run, PMURING_SCOPE_THREAD, false);
	reader_confine(run, PMURING_SCOPE_THREAD, true);
}

int session_open(struct session **out, const struct options *options, unsigned int flags,
		 struct pmr_error *error)
{
	struct session *session = calloc(1, sizeof(*session));
	struct pmr_cpuset cpus;
	int ret = 0;

	*out = session;
	if (!session)
		return pmr_no_memory(error);
	session->options = options;
	session->flags = flags;
	session->marker = -1;
	if (options->nr_args)
		ret = command_hold(&session->command, options->args, flags & SESSION_OWNS_STDOUT,
				   error);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	if (!ret)
		ret = sampler_open(session, error) ?: cpus_check(session, error);
	if (!ret && options->pin)
		ret = pmr_cpuset_parse(&cpus, options->cpus, &session->sampler.run.machine, error) ?:
			      command_pin(&session->command, &cpus, error);
	if (!ret)
		reader_move(&session->sampler.run);
	return ret;
}

struct pmr_source *session_source(struct session *session)
{
	return &session->sampler.source;
}

int session_start(struct session *session, struct pmr_error *error)
{
	struct pmr_live *sampler = &session->sampler;
	int ret;

	signals_handle(session);
	do
		ret = pmr_live_start(sampler, error);
	while (ret == -EINTR && !session->signal);
	if (ret)
		return ret;
	session->running = true;
	pmr_run_notices(&sampler->run, error);
	/* Their signals came too early for the handlers to act. */
	if (session->signal || command_has_ended(&session->command))
		return pmr_live_stop(sampler, error);
	return session->command.pid ? command_release(&session->command, session->marker, error) :
				      0;
}

int session_wait(struct session *session, struct pmr_error *error)
{
	int timeout_ms = session->flags & SESSION_PROMPT ? PROMPT_TIMEOUT_MS : LAZY_TIMEOUT_MS;
	int wake;

	/* With no watermark to reach, every record wakes the reader anyway. */
	if (session->options->keep_last_ns || session->sampler.config.watermark <= 1)
		timeout_ms = -1;
	wake = pmr_live_wait(&session->sampler, timeout_ms, error);
	if (wake < 0)
		return wake;
	if (wake == PMR_WAKE_END)
		return SESSION_END;
	return wake == PMR_WAKE_WINDOW ? SESSION_WINDOW : SESSION_DATA;
}

void session_check_process(struct session *session)
{
	pmr_live_check_process(&session->sampler);
}

static int command_end(struct session *session)
{
	struct command *command = &session->command;
	bool held = command->socket >= 0;
	bool cut = !held && !command_has_ended(command);
	int status;

	if (cut && !session->signal)
		return command_terminate(command, &tool_error);
	if (cut)
		signal_pass_on(session);
	status = command_reap(command);
	/* A shell breaks off its loop only if its child dies of the Ctrl-C, as the command did. */
	if (session->from_terminal && status == 128 + SIGINT) {
		signal(SIGINT, SIG_DFL);
		raise(SIGINT);
	}
	return held && session->signal ? 128 + session->signal : status;
}

int session_close(struct session *session, int status)
{
	int command_status = 0;

	if (!session)
		return status;
	session->running = false;
	if (session->sampler.passes)
		passes_print(session);
	if (session->has_sampler)
		pmr_live_close(&session->sampler);
	if (session->marker >= 0)
		close(session->marker);
	if (session->command.pid)
		command_status = command_end(session);
	if (session->misused)
		status = EXIT_USAGE;
	status = session->command.failure ?: status ?: command_status;
	signalled = NULL;
	free(session);
	return status;
}
