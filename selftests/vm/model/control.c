// SPDX-License-Identifier: GPL-2.0
/* The commands with which a test in the guest drives the model. docs/testing.md lists them. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../guest/call.h"
#include "core.h"

#define MAX_WORDS 16
#define MAX_COMMAND 256
#define ALL_CPUS (-1)
#define FIRMWARE_SELECT (SELECT_ENABLE | SELECT_KERNEL | SELECT_USER | 0xc0)
#define FIRMWARE_FIELD 0x3
/* The descriptors on which the launcher takes the guest's output and its exit status. */
#define ENV_STDOUT "PMU_STDOUT"
#define ENV_STDERR "PMU_STDERR"
#define ENV_STATUS "PMU_STATUS"

#define for_each_cpu(i, which) \
	for (i = (which) < 0 ? 0 : (which); i < ((which) < 0 ? model_cpu_count : (which) + 1); i++)

struct request {
	int cpu;
	uint64_t numbers[3];
	char *word;
};

static char reply[1 << 20];
static size_t reply_length;

static struct planned_stall {
	uint64_t ns;
	void *timer;
} planned_stalls[MODEL_MAX_CPUS];

void control_reply(const char *format, ...)
{
	size_t room = sizeof(reply) - reply_length;
	size_t length;
	va_list args;

	va_start(args, format);
	length = vsnprintf(reply + reply_length, room, format, args);
	va_end(args);
	reply_length += length < room ? length : room - 1;
}

static bool control_refuse(const char *reason)
{
	control_reply("%s\n", reason);
	return false;
}

static bool control_number(uint64_t value)
{
	control_reply("%" PRIu64 "\n", value);
	return true;
}

static struct core *request_core(const struct request *request)
{
	return &cores[request->cpu == ALL_CPUS ? 0 : request->cpu];
}

static bool command_machine(const struct request *request)
{
	control_reply("%s\n", machine->name);
	return true;
}

static bool command_clock(const struct request *request)
{
	return control_number(host->now());
}

static bool command_rate(const struct request *request)
{
	return control_number(
		law_rate(request_core(request)->type, request->numbers[0], request->numbers[1]));
}

static bool control_tally(const char *name, int cpu, uint64_t *value)
{
	static const char *const names[TALLIES] = {
		"reads",	 "control-reads", "writes", "uncore-reads",
		"uncore-writes", "module-writes", "ipis",   "self-ipis",
		"timer-irqs",	 "pmis",	  "smis",   "hasty-selects",
	};
	uint64_t kernel = host->instructions(cpu, false);
	uint64_t user = host->instructions(cpu, true);

	for (int i = 0; i < TALLIES; i++) {
		if (!strcmp(name, names[i])) {
			*value = cores[cpu].tallies[i];
			return true;
		}
	}
	if (!strcmp(name, "instructions"))
		*value = kernel + user;
	else if (!strcmp(name, "kernel"))
		*value = kernel;
	else if (!strcmp(name, "user"))
		*value = user;
	else if (!strcmp(name, "busy"))
		*value = core_own_time(cpu);
	else
		return false;
	return true;
}

static bool command_count(const struct request *request)
{
	uint64_t value, sum = 0;
	int cpu;

	for_each_cpu(cpu, request->cpu) {
		if (!control_tally(request->word, cpu, &value))
			return control_refuse("no such tally");
		sum += value;
	}
	return control_number(sum);
}

static bool command_peek(const struct request *request)
{
	uint64_t value;
	int cpu;

	for_each_cpu(cpu, request->cpu) {
		if (model_peek(cpu, request->numbers[0], &value) != MODEL_DONE)
			return control_refuse("no such register");
		control_reply("%#" PRIx64 "\n", value);
	}
	return true;
}

static bool command_poke(const struct request *request)
{
	int cpu;

	for_each_cpu(cpu, request->cpu)
		if (model_poke(cpu, request->numbers[0], request->numbers[1]) != MODEL_DONE)
			return control_refuse("no such register, or a reserved bit");
	return true;
}

static bool command_preset(const struct request *request)
{
	int cpu, i;

	for_each_cpu(cpu, request->cpu) {
		counters_settle(&cores[cpu]);
		for_each_counter(i, &cores[cpu])
			cores[cpu].counters[i].value = request->numbers[0];
		counters_resume(&cores[cpu]);
	}
	return true;
}

static void control_set_width(int width)
{
	for (int cpu = 0; cpu < model_cpu_count; cpu++)
		counters_settle(&cores[cpu]);
	knobs.width = width;
	for (int cpu = 0; cpu < model_cpu_count; cpu++)
		counters_resume(&cores[cpu]);
}

static bool command_width(const struct request *request)
{
	if (machine->amd || request->numbers[0] > machine->width)
		return control_refuse("only Intel's counters can be narrowed, and none widened");
	control_set_width((int)request->numbers[0]);
	return true;
}

static void control_stall(void *opaque)
{
	const struct planned_stall *stall = opaque;
	int cpu = (int)(stall - planned_stalls);

	cores[cpu].tallies[TALLY_SMIS]++;
	model_stall(cpu, stall->ns);
}

static bool command_stall(const struct request *request)
{
	uint64_t delay = request->numbers[1];
	int cpu;

	for_each_cpu(cpu, request->cpu) {
		planned_stalls[cpu].ns = request->numbers[0];
		if (delay)
			host->timer_set(planned_stalls[cpu].timer, host->now() + delay);
		else
			control_stall(&planned_stalls[cpu]);
	}
	return true;
}

static bool command_slow(const struct request *request)
{
	if (!strcmp(request->word, "core"))
		knobs.slow_core_ns = request->numbers[0];
	else if (!strcmp(request->word, "uncore"))
		knobs.slow_uncore_ns = request->numbers[0];
	else
		return control_refuse("say core or uncore");
	return true;
}

/* @setting is a select, or a fixed counter's four control bits; 0 gives the counter back. */
static void control_set_firmware(struct core *core, int index, uint64_t setting)
{
	int shift = 4 * (index - CORE_FIXED);

	counters_settle(core);
	core->firmware &= ~BIT(index);
	if (index < CORE_FIXED)
		core->counters[index].select = setting;
	else
		core->fixed_control = (core->fixed_control & ~(0xfULL << shift)) | (setting & 0xf)
											   << shift;
	if (setting) {
		core->firmware |= BIT(index);
		core->global_control |= BIT(index);
	}
	counters_resume(core);
}

static bool command_firmware(const struct request *request)
{
	uint64_t index = request->numbers[0];
	uint64_t usual = index < CORE_FIXED ? FIRMWARE_SELECT : FIRMWARE_FIELD;
	int cpu;

	for_each_cpu(cpu, request->cpu) {
		if (index >= CORE_COUNTERS || !(cores[cpu].type->counters & BIT(index)))
			return control_refuse("no such counter");
		control_set_firmware(&cores[cpu], (int)index, request->numbers[1] ?: usual);
	}
	return true;
}

static bool command_dead(const struct request *request)
{
	knobs.dead |= BIT(request->numbers[0] % CORE_COUNTERS);
	return true;
}

static bool command_stick(const struct request *request)
{
	int cpu;

	for_each_cpu(cpu, request->cpu) {
		knobs.stuck[cpu].msr = request->numbers[0];
		knobs.stuck[cpu].value = request->numbers[1];
	}
	return true;
}

static bool command_fail_write(const struct request *request)
{
	control_number(knobs.fail_in);
	knobs.fail_in = request->numbers[0];
	return true;
}

static void snapshot_line(int cpu, const char *name, int index, uint64_t value)
{
	if (value && index < 0)
		control_reply("cpu%d %s %#" PRIx64 "\n", cpu, name, value);
	else if (value)
		control_reply("cpu%d %s%d %#" PRIx64 "\n", cpu, name, index, value);
}

static bool command_snapshot(const struct request *request)
{
	for (int cpu = 0; cpu < model_cpu_count; cpu++) {
		const struct core *core = &cores[cpu];

		for (int i = 0; i < CORE_FIXED; i++)
			snapshot_line(cpu, "select", i, core->counters[i].select);
		for (int i = 0; i < EXTRA_REGS; i++)
			snapshot_line(cpu, "extra", i, core->extra[i]);
		snapshot_line(cpu, "fixed-control", -1, core->fixed_control);
		snapshot_line(cpu, "global-control", -1, core->global_control);
		snapshot_line(cpu, "force-abort", -1, core->force_abort);
	}
	uncore_snapshot();
	return true;
}

static bool command_violations(const struct request *request)
{
	model_reply_violations();
	return true;
}

static bool command_calm(const struct request *request)
{
	control_set_width(0);
	knobs = (struct knobs){};
	for (int cpu = 0; cpu < model_cpu_count; cpu++) {
		host->timer_set(planned_stalls[cpu].timer, MODEL_NEVER);
		for (int i = 0; i < CORE_COUNTERS; i++)
			if (cores[cpu].firmware & BIT(i))
				control_set_firmware(&cores[cpu], i, 0);
	}
	uncore_control(2, (char *[]){ "reset", "all" });
	reply_length = 0;
	return true;
}

/* In @shape, c is a CPU or "all", n a number and w a word; capitals may be left out. */
static const struct command {
	const char *name, *shape, *usage;
	bool (*run)(const struct request *request);
} commands[] = {
	{ "machine", "", "", command_machine },
	{ "clock", "", "", command_clock },
	{ "rate", "cnN", " CPU SELECT [EXTRA]", command_rate },
	{ "count", "wC", " TALLY [CPU]", command_count },
	{ "peek", "cn", " CPU MSR", command_peek },
	{ "poke", "cnn", " CPU MSR VALUE", command_poke },
	{ "preset", "cn", " CPU VALUE", command_preset },
	{ "width", "n", " BITS", command_width },
	{ "stall", "cnN", " CPU NS [DELAY_NS]", command_stall },
	{ "slow", "wn", " core|uncore NS", command_slow },
	{ "firmware", "cnN", " CPU COUNTER [SETTING]", command_firmware },
	{ "dead", "n", " COUNTER", command_dead },
	{ "stick", "cnn", " CPU MSR VALUE", command_stick },
	{ "fail-write", "n", " N", command_fail_write },
	{ "snapshot", "", "", command_snapshot },
	{ "violations", "", "", command_violations },
	{ "calm", "", "", command_calm },
};

static bool control_parse_number(const char *word, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(word, &end, 0);
	return !errno && !*end;
}

static bool control_parse(const char *shape, char **words, struct request *request)
{
	uint64_t *number = request->numbers;
	uint64_t cpu;

	for (; *shape && *words; shape++, words++) {
		if (*shape == 'w') {
			request->word = *words;
		} else if (*shape == 'n' || *shape == 'N') {
			if (!control_parse_number(*words, number++))
				return false;
		} else if (strcmp(*words, "all") != 0) {
			if (!control_parse_number(*words, &cpu) || cpu >= (uint64_t)model_cpu_count)
				return false;
			request->cpu = (int)cpu;
		}
	}
	return !*words && *shape < 'a';
}

static bool control_run(char *text)
{
	struct request request = { .cpu = ALL_CPUS };
	const struct command *end = commands + ARRAY_SIZE(commands);
	char *words[MAX_WORDS + 1] = {};
	char *rest;
	int count = 0;

	for (char *word = strtok_r(text, " ", &rest); word && count < MAX_WORDS;
	     word = strtok_r(NULL, " ", &rest))
		words[count++] = word;
	if (count > 1 && !strcmp(words[0], "uncore"))
		return uncore_control(count - 1, words + 1);

	for (const struct command *command = commands; count && command < end; command++) {
		if (strcmp(words[0], command->name) != 0)
			continue;
		if (control_parse(command->shape, words + 1, &request))
			return command->run(&request);
		control_reply("usage: %s%s\n", command->name, command->usage);
		return false;
	}
	for (const struct command *command = commands; command < end; command++)
		control_reply("%s%s\n", command->name, command->usage);
	return control_refuse("uncore WORD...");
}

static bool control_command(int cpu, uint64_t address, size_t size)
{
	char text[MAX_COMMAND + 1] = "";
	bool obeyed;

	if (!host->copy(cpu, address, text, size < MAX_COMMAND ? size : MAX_COMMAND, false))
		return false;
	reply_length = 0;
	obeyed = control_run(text);
	reply[reply_length] = '\0';
	return reply_length < size && host->copy(cpu, address, reply, reply_length + 1, true) &&
	       obeyed;
}

static int control_fd(const char *variable)
{
	return (int)strtol(getenv(variable) ?: "-1", NULL, 10);
}

static bool control_output(int cpu, const char *variable, uint64_t address, size_t size)
{
	if (size > sizeof(reply) || !host->copy(cpu, address, reply, size, false))
		return false;
	for (size_t done = 0; done < size;) {
		ssize_t written = write(control_fd(variable), reply + done, size - done);

		if (written < 0 && errno != EINTR)
			return false;
		done += written > 0 ? written : 0;
	}
	return true;
}

void control_serve(int cpu, uint32_t call, struct model_cpuid *regs)
{
	uint64_t address = host->reg(cpu, MODEL_REG_RBX);
	uint64_t size = host->reg(cpu, MODEL_REG_RDX);

	*regs = (struct model_cpuid){ .ebx = PMUVM_MAGIC };
	switch (call) {
	case PMUVM_CALL_CLOCK:
		regs->eax = host->now();
		regs->edx = host->now() >> 32;
		break;
	case PMUVM_CALL_COMMAND:
		regs->eax = !control_command(cpu, address, size);
		break;
	case PMUVM_CALL_STDOUT:
		regs->eax = !control_output(cpu, ENV_STDOUT, address, size);
		break;
	case PMUVM_CALL_STDERR:
		regs->eax = !control_output(cpu, ENV_STDERR, address, size);
		break;
	case PMUVM_CALL_EXIT:
		dprintf(control_fd(ENV_STATUS), "%d\n", (int)size);
		exit(0);
	}
}

void control_init(void)
{
	for (int cpu = 0; cpu < model_cpu_count; cpu++)
		planned_stalls[cpu].timer = host->timer_new(control_stall, &planned_stalls[cpu]);
}
