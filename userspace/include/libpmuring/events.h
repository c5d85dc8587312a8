/* SPDX-License-Identifier: MIT */
/*
 * A catalog knows the events and built-in metrics of one machine, or of any CPU model. It lists
 * and explains them as "pmuring list" and "pmuring explain" do, and needs neither the module nor
 * any rights. Include libpmuring.h, and not this file.
 *
 * Results come through a callback. What it is given is read-only, lasts only for the call, and may
 * grow at its end in later releases. A callback returns 0 to go on. Any other value ends the call,
 * which then returns that value; use a positive one to tell it from an error. Texts come from the
 * vendors' lists as they are, and so may hold line breaks and other control characters.
 */
#ifndef LIBPMURING_EVENTS_H
#define LIBPMURING_EVENTS_H

/* One thread at a time may use a catalog. */
struct pmuring_catalog;

/* Use pmuring_catalog_open(), which passes the size of the options. */
int pmuring_catalog_open_sized(struct pmuring_catalog **catalog, const char *model,
			       const struct pmuring_options *options, size_t size);

/*
 * Opens the catalog of a @model such as "GenuineIntel-6-8F". If that is NULL, it is the catalog of
 * this machine as the module sees it, or else of this CPU's model. @options may be NULL. Of them,
 * events_dir, cpu_model (whose names are borrowed), notice and context work as they do for a run.
 *
 * It sets *@catalog even when it fails, for pmuring_catalog_error(); close it in either case.
 * After such a failure, every other call returns -EBADF and keeps the message.
 */
static inline int pmuring_catalog_open(struct pmuring_catalog **catalog, const char *model,
				       const struct pmuring_options *options)
{
	return pmuring_catalog_open_sized(catalog, model, options, sizeof(*options));
}

/* Frees a catalog. Like the next, it takes NULL. */
void pmuring_catalog_close(struct pmuring_catalog *catalog);

/* Returns the last failure's cause and cure, as one line. */
const char *pmuring_catalog_error(const struct pmuring_catalog *catalog);

struct pmuring_catalog_info {
	const char *model; /* This is an ID such as "GenuineIntel-6-55-7". */
	const char *borrowed_from; /* This is the other model whose names are used, or NULL. */
	const char *lists; /* This is the folder of the vendor's event lists, or NULL. */
	const char *advice; /* This says how to install missing lists, or is NULL. */
	/* Each of these clocks is 0 if it is unknown. Formulas know them by the same names. */
	uint64_t nominal_hz;
	uint64_t tsc_hz;
	uint64_t xclk_hz;
};

/* Looks for the event lists, and points @info at a description that lasts until the close. */
int pmuring_catalog_describe(struct pmuring_catalog *catalog,
			     const struct pmuring_catalog_info **info);

/* This is one event's name on one unit. A hybrid CPU has it once for each type of core. */
struct pmuring_event_info {
	const char *name; /* It is spelt as it must be typed. */
	const char *unit; /* This is such as "imc". A refused uncore event may have NULL. */
	const char *description; /* It may be empty. */
	const char *refusal; /* This says why it cannot be counted as it stands, or is NULL. */
	uint32_t experimental; /* This is 1 if the vendor has not verified the event. */
	uint32_t deprecated; /* This is 1 if the vendor advises against it. */
};

typedef int pmuring_event_fn(void *context, const struct pmuring_event_info *event);

/*
 * Calls @each for every event that matches @pattern, in any case, or for all if that is NULL.
 * A pattern with the shell's wildcards must match a whole name. Any other may lie anywhere in the
 * name or the description, or be the name of a unit.
 */
int pmuring_list_events(struct pmuring_catalog *catalog, const char *pattern,
			pmuring_event_fn *each, void *context);

/* This is one built-in metric. It comes once for each type of core where their formulas differ. */
struct pmuring_metric_info {
	const char *name;
	const char *group; /* A run's metrics may name this in place of all its members. */
	const char *description;
	const char *unit; /* This is the hybrid's core PMU that the formula is for, or NULL. */
	const char *formula; /* This is NULL if the machine lacks the events. */
	uint32_t fits; /* This is 1 if the machine can count the whole group in one run. */
};

typedef int pmuring_metric_fn(void *context, const struct pmuring_metric_info *metric);

/* Does the same for the built-in metrics. A pattern may also match their group. */
int pmuring_list_metrics(struct pmuring_catalog *catalog, const char *pattern,
			 pmuring_metric_fn *each, void *context);

/* Some events count a clock of constant rate, for as long as the CPU is not halted. */
enum pmuring_ticks {
	PMURING_TICKS_NONE,
	PMURING_TICKS_TSC,
	PMURING_TICKS_XCLK, /* This is the bus or crystal clock. */
};

/* This says how one counter of one unit would be programmed. */
struct pmuring_encoding {
	const char *unit;
	uint32_t box; /* PMURING_NONE means all the unit's boxes. */
	uint32_t deprecated;
	const char *name; /* It has its source's spelling, and is NULL for a raw event. */
	const char *description; /* It may be NULL. */
	const char *errata; /* It may be NULL. */
	const char *source; /* This begins with a list's file, "libpfm4", "built in" or "raw". */
	const char *fields; /* This is the event in perf's syntax, such as "cpu/event=0xc0/u". */

	/*
	 * The event may use these counters, where bit PMURING_FIXED is the first fixed one. There
	 * are none if its counter runs freely and is only read.
	 */
	uint64_t counters;
	const char *counters_text; /* It says the same, as in "fixed counter 1 or counters 0-3". */
	uint32_t alone; /* This is 1 if no other event may use a general counter meanwhile. */

	/*
	 * Any one of these control words selects the event. If the entry of msrs beside it is not
	 * 0, the MSR of that address must also hold msr_value. A core event that only a fixed
	 * counter can count has no such word.
	 */
	uint32_t nr_selects;
	const uint64_t *selects;
	const uint32_t *msrs;
	uint64_t msr_value;
	uint64_t fixed_control; /* A core's fixed counter would need these bits in MSR 0x38d. */
	uint64_t merge_select; /* If not 0, this is the next counter's control word. */
	uint64_t filters; /* A box's first filter takes the low half, and its second the high. */

	uint64_t clock_hz; /* This is the clock's rate, or 0 if it is unknown. */
	uint32_t clock; /* This is an enum pmuring_ticks. */

	/*
	 * A raw event has the encoding of these names, of which at most twelve are given. If
	 * qualifiers is not NULL, they lack the fields that it lists, as in "inv=1, cmask=1".
	 */
	uint32_t nr_names;
	const char *const *names;
	const char *qualifiers;
};

struct pmuring_explanation {
	const char *event; /* It is spelt as it was typed. */
	const char *model;
	const char *refusal; /* Unless it is NULL, this says why there are no parts. */
	/* The event is the sum of these, such as one for each type of core. */
	const struct pmuring_encoding *const *parts;
	uint32_t nr_parts;
};

typedef int pmuring_explanation_fn(void *context, const struct pmuring_explanation *explanation);

/*
 * Calls @each for every one of @events, which is a list as a run takes it. An event that is refused
 * is explained as such, and does not fail the call.
 */
int pmuring_explain(struct pmuring_catalog *catalog, const char *events,
		    pmuring_explanation_fn *each, void *context);

#endif /* LIBPMURING_EVENTS_H */
