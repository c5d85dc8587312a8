/* SPDX-License-Identifier: MIT */
/*
 * Inside the row engine.
 *
 * A member reads one stream. A group is the members whose rows close together. It takes a
 * step at each tick that all its online members sampled, and closes a row at every step,
 * or with --every and --total at some. A tap carries one slot of a member to its cell.
 */
#ifndef PMURING_ROWS_ENGINE_H
#define PMURING_ROWS_ENGINE_H

#include "rows.h"

#define NEVER (~0ULL)
/* Sixteen to each power of two. */
#define LATE_BUCKETS (61 * 16)

static inline u64 min_u64(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 max_u64(u64 a, u64 b)
{
	return a > b ? a : b;
}

struct member;
struct pmr_formula;
struct pmr_markers;
struct pmr_meter;

/* The unread part of what a stream's last peek gave. */
struct cursor {
	const char *next;
	const char *end;
	size_t peeked;
	u32 record_bytes;
	u32 stream;
};

struct tap {
	u64 stepped; /* the total at the last step; energy is in microjoules from here on */
	u64 closed; /* at the last row */
	u64 unshown; /* the part of that which no row showed */
	u64 count; /* in the last row, or PMR_EMPTY */
	double rate;
	struct pmr_meter *meter; /* for energy */
	const struct member *member;
	u32 column;
	u32 cell; /* in the group */
	u32 weight; /* 1 for the first tap of each column in a box */
};

enum member_state {
	MEMBER_FRESH,
	MEMBER_ONLINE,
	MEMBER_OFFLINE,
	MEMBER_STOPPED,
};

struct member {
	struct cursor cursor;
	const struct pmuring_record *latest; /* the copy below; on the lean path, in the ring */
	struct pmuring_record *copy;
	struct tap *taps;
	u32 *cells; /* the taps' cells again, packed for the lean path */
	unsigned int nr_taps;
	enum member_state state;
	u64 first_tick; /* online: from here to the latest record's, each tick was sampled */
	u64 resume_tick; /* offline: the first that it may sample again, if known */
	u64 stepped_ns;
	u64 closed_ns;
	u64 origin_ns; /* where its first row begins */
	u32 stepped_read_ns; /* how long the reads took at those three times; 0 for no reading */
	u32 closed_read_ns;
	u32 origin_read_ns;
	u32 least_read_ns; /* so far */
	u64 row_ns; /* its own length of the last row */
	u64 doubt_ns; /* how far off that could be */
	u64 unstepped_lost;
	u32 unstepped_status;
	u32 unclosed_status;
	bool metered; /* some tap has a meter */
	bool stopped_offline;
	bool awaited; /* a CPU that has been offline since the start, and so is not missed */
	bool incomplete; /* some row lacked a part of what it stands for */
	bool accounted; /* the coverage knows that */
	bool seen; /* online at some time since the last row */
	bool absent; /* offline throughout the last row */
	bool counted; /* online in some row */
	bool asleep; /* in a run of idle ticks */
	bool touched; /* on its group's list of that name */
	/* Where it is. */
	const struct pmr_stream_desc *stream;
	struct group *group;
	u32 unit; /* the core PMU of its CPU or core */
	/* For the summary. */
	u64 read_ns;
	u64 missed;
	u64 lost;
};

/* By cell: for each scope the columns that are shown, and then the hidden ones. */
struct cells {
	u64 *counts;
	double *rates;
	double *members; /* the CPUs or boxes in each sum; for a region, their mean number */
};

/* One formula, as it applies in one scope. */
struct gauge {
	const struct recipe *recipe;
	const struct tap **taps; /* that it reads, or NULL if it reads whole cells */
	unsigned int nr_taps;
	bool adds; /* to the gauge before it, which is for another type of core */
};

struct gauges {
	struct gauge *list;
	unsigned int nr;
};

/* One of the run's metrics, compiled. */
struct recipe {
	struct pmr_formula *formula;
	const unsigned int *inputs;
	unsigned int nr_inputs;
	unsigned int metric; /* in the layout */
	u32 unit;
	bool uses_dt;
};

struct group {
	struct member *members;
	u64 lean_until; /* the last tick that the lean path may take; 0 while it may not */
	u64 lean_least_ns; /* it takes no shorter row, */
	u32 lean_read_range_ns; /* and none whose reads took this much longer than the quickest */
	struct pmr_row *rows; /* one for each scope */
	struct cells cells;
	u64 bound; /* the tick of its waiting rows, or the earliest that the next can have */
	unsigned int waiting;
	unsigned int nr_members;
	unsigned int nr_scopes;
	struct pmr_scope *scopes;
	struct gauges *gauges; /* for each scope */
	double *metrics;
	u32 *feeders; /* by cell: the CPUs or boxes when all are online */
	double *doubts; /* by cell: room to add up how far off its rate could be */
	u32 status; /* of all its rows: incomplete if the run's description says so */
	/* Members that sleep cost nothing, since they are on neither list. */
	struct member **awake;
	struct member **touched; /* awake, or with counts that the last row had or the next has */
	unsigned int nr_awake;
	unsigned int nr_touched;
	u64 wake_tick; /* all sleepers sampled every tick up to this */
	u64 target; /* the next step is on no earlier tick */
	u64 close_tick; /* the first step from here on closes a row */
	/* The last step, and what has gathered since the last row. */
	u64 tick;
	u64 time_ns;
	u64 read_ns;
	u64 behind; /* ticks before the range that its first row reaches back over */
	u64 missed;
	u64 lost;
	u64 closed_tick;
	u64 closed_ns;
	u64 origin_ns; /* where its first row begins */
	bool can_be_lean;
	bool started;
	bool flawless; /* one of its rows has had a value in every cell that it feeds */
	bool stopping;
	bool dormant; /* all its members are offline, and the source has no word of them */
};

struct column {
	u32 cell;
	u32 scope; /* enum pmuring_scope of the streams that count it */
	bool energy;
	bool emptied; /* void records emptied some of its cells */
	bool shown; /* some row has had a value for it */
};

struct pmr_rows {
	struct group *solo; /* the only group, if there is just one */
	u64 t0_ns;
	u64 interval_ns;
	u64 tick_base; /* the number that tick 0 is shown with */
	bool derives; /* rates or metrics */
	bool needs_rates;
	struct pmr_source *source;
	const struct pmr_run *run;
	struct pmr_error *error;
	struct pmr_rows_config config;
	struct pmr_layout layout;
	struct pmr_coverage coverage;
	struct pmr_count *counts;
	u64 every_ticks;
	u64 from_tick;
	u64 to_tick;
	u64 max_tick;
	struct column *columns;
	unsigned int nr_columns;
	struct recipe *recipes;
	unsigned int nr_recipes;
	double *inputs; /* by column: room for one formula's arguments */
	double *input_members;
	u32 (*boxes_seen)[PMURING_MAX_BOXES]; /* by column: one more than the last stream there */
	struct member *members; /* group by group */
	unsigned int nr_members;
	struct group *groups;
	unsigned int nr_groups;
	struct pmr_markers *markers;
	/* Whose turn it is. */
	u64 cursor;
	u64 next_cursor;
	u64 marker_tick;
	unsigned int turn;
	unsigned int urgent; /* the group that last went out of turn */
	bool any_dormant;
	bool begun;
	/* The summary. */
	struct pmr_summary summary;
	struct pmr_total *totals;
	double *total_metrics;
	bool *incomplete_metrics;
	struct gauges total_gauges;
	struct cpu_tally *cpu_tallies;
	u64 late[LATE_BUCKETS];
	struct block *blocks;
};

struct cpu_tally {
	u64 read_ns;
	u64 missed;
	u64 lost;
};

static inline u64 pmr_due_ns(const struct pmr_rows *rows, u64 tick)
{
	return rows->t0_ns + tick * rows->interval_ns;
}

static inline u64 pmr_since_t0(const struct pmr_rows *rows, u64 time_ns)
{
	return time_ns > rows->t0_ns ? time_ns - rows->t0_ns : 0;
}

static inline void pmr_late_note(struct pmr_rows *rows, u64 late_ns)
{
	unsigned int shift = (63 ^ __builtin_clzll(late_ns | 16)) - 4;

	rows->late[shift * 16 + (late_ns >> shift)]++;
	if (late_ns > rows->summary.late_worst_ns)
		rows->summary.late_worst_ns = late_ns;
}

/* Whether @record is a clean sample on the tick after @last, as nearly all are. */
static inline bool pmr_record_follows(const struct pmuring_record *last,
				      const struct pmuring_record *record)
{
	return record->type == PMURING_RECORD_SAMPLE && !record->status &&
	       record->tick == last->tick + 1 && record->seq - 1 == last->seq;
}

/* No rate is given that could be off by more than one part in this many. */
#define RATE_PRECISION 20
/* Clocks and slow counters move in steps of some tens of nanoseconds. */
#define CLOCK_GRAIN_NS 50

/*
 * A counter is read somewhere within read_ns of its record's time. The quickest reads so far show
 * the steady part of that, which cancels out of a difference. This is the most that either of two
 * readings took beyond it, which may have passed before the counter was read or after.
 */
static inline u32 pmr_uneven_ns(const struct member *member, u32 read_ns, u32 other_read_ns)
{
	u32 longer = read_ns > other_read_ns ? read_ns : other_read_ns;

	return longer > member->least_read_ns ? longer - member->least_read_ns : 0;
}

/* How far the time between two readings of a counter may be from that between their records. */
static inline u64 pmr_doubt_ns(const struct member *member, u32 read_ns, u32 other_read_ns)
{
	u32 uneven = pmr_uneven_ns(member, read_ns, other_read_ns);
	u32 steady = (read_ns > other_read_ns ? read_ns : other_read_ns) - uneven;

	/* The steady part jitters a little too. */
	return (u64)uneven + steady / 8 + CLOCK_GRAIN_NS;
}

static inline bool pmr_too_short(u64 dt_ns, u64 doubt_ns)
{
	return dt_ns < (RATE_PRECISION + 1) * doubt_ns;
}

/*
 * Whether a member's rates are over its own length. A followed task that came to a CPU or left it
 * in between was counted for the time of the whole group, in which it may have been on others.
 */
static inline bool pmr_has_own_length(const struct pmr_rows *rows, u32 read_ns, u32 other_read_ns)
{
	return (read_ns && other_read_ns) || !(rows->run->flags & PMURING_CONFIG_TASK);
}

static inline void pmr_note_read_time(struct member *member, u32 read_ns)
{
	if (read_ns && read_ns < member->least_read_ns)
		member->least_read_ns = read_ns;
}

static inline u32 pmr_slot_box(const struct pmuring_slot *slot)
{
	return slot->box < PMURING_MAX_BOXES ? slot->box : 0;
}

/* layout.c. The memory is zeroed, and lasts until pmr_rows_close(). */
void *pmr_rows_alloc(struct pmr_rows *rows, size_t nr, size_t size);
int pmr_member_init(struct pmr_rows *rows, struct member *member, const u32 *box_scopes);
int pmr_cells_init(struct pmr_rows *rows, struct cells *cells, size_t nr_scopes);
int pmr_group_init(struct pmr_rows *rows, struct group *group, const u32 *box_scopes);

/* summary.c */
int pmr_summary_init(struct pmr_rows *rows);

/* scope.c */
int pmr_groups_build(struct pmr_rows *rows);
void pmr_type_name(const struct pmr_machine *machine, u32 unit, char name[PMURING_UNIT_NAME_SIZE]);
bool pmr_machine_has_types(const struct pmr_machine *machine);

/* member.c */
enum seek {
	SEEK_SAMPLED,
	SEEK_OFFLINE,
	SEEK_STOPPED,
	SEEK_CUT,
};

int pmr_cursor_refill(struct pmr_rows *rows, struct cursor *cursor);

/* Returns 1 once cursor->next is a record, and otherwise what the source's peek did. */
static inline int pmr_cursor_fill(struct pmr_rows *rows, struct cursor *cursor)
{
	return cursor->next != cursor->end ? 1 : pmr_cursor_refill(rows, cursor);
}

void pmr_cursor_release(struct pmr_rows *rows, struct cursor *cursor);
bool pmr_cursor_crowded(struct pmr_rows *rows, const struct cursor *cursor);
int pmr_damaged(struct pmr_rows *rows, const struct cursor *cursor, const char *how);
int pmr_member_reach(struct pmr_rows *rows, struct member *member, u64 edge);
int pmr_member_seek(struct pmr_rows *rows, struct member *member, u64 *tick);

/* group.c */
int pmr_group_advance(struct pmr_rows *rows, struct group *group, u64 limit);
void pmr_group_settle(struct pmr_rows *rows, struct group *group);

/* cells.c */
bool pmr_cells_fill(struct pmr_rows *rows, struct group *group, bool shown);
void pmr_cells_rate(const struct pmr_rows *rows, const struct cells *cells, double dt_ns);

/* energy.c */
struct pmr_meter *pmr_meter_new(struct pmr_rows *rows, const struct pmuring_slot *slot,
				u64 refresh_ns);
u64 pmr_meter_microjoules(const struct pmr_meter *meter, u64 raw);
void pmr_meter_reset(struct pmr_meter *meter, u64 time_ns, u64 microjoules);
double pmr_meter_mean(const struct pmr_meter *meter, u64 microjoules, u64 time_ns, u32 uneven_ns);
double pmr_meter_watts(struct pmr_meter *meter, u64 time_ns, u64 microjoules, u32 uneven_ns);

/* gauge.c */
#define ALL_SCOPES (~0U)

int pmr_gauges_build(struct pmr_rows *rows, struct gauges *gauges, const struct member *members,
		     unsigned int nr_members, unsigned int scope);
void pmr_gauges_read(struct pmr_rows *rows, const struct gauges *gauges, const struct cells *cells,
		     double dt_ns, double *metrics);
double *pmr_metrics_new(struct pmr_rows *rows, size_t nr_scopes);

/* markers.c */
int pmr_markers_open(struct pmr_rows *rows);
void pmr_markers_close(struct pmr_markers *markers);
u64 pmr_markers_capacity(const struct pmr_markers *markers);
/*
 * Reads up to @budget markers; NEVER says that the rows are over. Returns 0 once every
 * marker stream has ended, else a negative errno such as -EAGAIN.
 */
int pmr_markers_drain(struct pmr_rows *rows, u64 budget);

#endif /* PMURING_ROWS_ENGINE_H */
