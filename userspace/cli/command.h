/* SPDX-License-Identifier: MIT */
/* The command that a run measures is forked early, and held until the baseline is taken. */
#ifndef PMURING_COMMAND_H
#define PMURING_COMMAND_H

#include <sys/types.h>

#include "common/message.h"

struct command {
	const char *name;
	pid_t pid; /* It is 0 if there is no command. */
	int socket; /* It is open only while the command is held. */
	/* It is EXIT_NOT_FOUND or EXIT_NOT_EXECUTABLE if the command could not be run. */
	int failure;
};

/* Call it before changing anything that the command would inherit. */
int command_hold(struct command *command, char **argv, bool stdout_to_stderr);

/* Returns once it runs. @marker is a descriptor to hand over, or -1. */
int command_release(struct command *command, int marker);

/* This is safe in a signal handler. */
bool command_has_ended(const struct command *command);

/*
 * Ends one that still runs, with all that it has started, and reaps it. Returns as command_reap()
 * does, but 0 if it died of our signal: then it has not failed.
 */
int command_terminate(struct command *command);

/* Waits for its end, and returns its status as a shell would. One that is held never runs. */
int command_reap(struct command *command);

#endif /* PMURING_COMMAND_H */
