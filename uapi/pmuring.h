/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The pmuring ABI.
 *
 * An open descriptor of /dev/pmuring owns one sampler, which runs once:
 *
 *	GET_INFO, GET_UNIT, GET_CPU	what this machine can count
 *	CONFIGURE			events, CPUs and interval; creates the streams
 *	GET_STREAM, mmap		each stream's layout and ring
 *	START, poll			tick k is due at t0_ns + k * interval_ns
 *	STOP or close			the registers are as they were
 *
 * Open it with O_CLOEXEC: a run lasts until STOP, or until the last descriptor
 * and mapping are gone. Mappings are not inherited by fork(), but descriptors
 * are: see PMURING_CONFIG_STOP_ON_CLOSE.
 *
 * Every structure has the same layout for 32-bit and 64-bit callers. Fields
 * named reserved must be zero, and unknown flags are refused. The size in an
 * ioctl number is the caller's structure size, so structures can grow at their
 * end: a shorter one is extended with zeros, and a longer one is accepted if
 * its excess is zero.
 */
#ifndef _UAPI_PMURING_H
#define _UAPI_PMURING_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define PMURING_DEVICE "/dev/pmuring"
#define PMURING_ABI_VERSION 1

#define PMURING_MAX_SAMPLERS 64 /* This many may be configured at once on the machine. */
#define PMURING_MAX_EVENTS 256
#define PMURING_MAX_BOXES 256 /* One unit may have this many in one domain. */
#define PMURING_MAX_REGIONS 1024
#define PMURING_MAX_CLOCK_STEPS 256
#define PMURING_MIN_RING_RECORDS 16
#define PMURING_MAX_RING_RECORDS (1U << 24)
#define PMURING_MAX_INTERVAL_NS (24 * 3600 * 1000000000ULL)
#define PMURING_MAX_DURATION_NS (3650 * PMURING_MAX_INTERVAL_NS)
#define PMURING_MAX_CHECK_NS 100000000ULL
#define PMURING_UNIT_NAME_SIZE 32
#define PMURING_REGION_NAME_SIZE 64

/* This means "no such thing" in any __u32 that names a CPU, event, unit, box or domain. */
#define PMURING_NONE 0xffffffffU

/* In a counter number or mask, general counter n is n and fixed counter n is 32 + n. */
#define PMURING_FIXED 32

enum pmuring_vendor {
	PMURING_VENDOR_OTHER,
	PMURING_VENDOR_INTEL,
	PMURING_VENDOR_AMD,
};

#define PMURING_INFO_HYPERVISOR (1U << 0) /* There is no uncore, and reads may trap. */
#define PMURING_INFO_HIGH_RES (1U << 1) /* High-resolution timers are on. */

/**
 * struct pmuring_info - the machine and the module
 * @abi_version: PMURING_ABI_VERSION
 * @flags: PMURING_INFO_*
 * @features: the PMURING_CONFIG_* flags that this module accepts
 * @vendor: enum pmuring_vendor
 * @family: from CPUID, with the extended family added
 * @model: from CPUID, with the extended model added
 * @stepping: from CPUID
 * @nr_units: units are numbered from 0; a machine with no PMU may have none
 * @nr_cpus: one more than the highest possible CPU number
 * @tsc_khz: the TSC's rate, as the kernel calibrated it
 * @reservations: how many samplers now keep perf off the core counters
 * @reservation_epoch: how many have ever tried to
 * @ring_bytes_limit: the ring memory that all samplers together may have: a
 *	quarter of RAM. Each is charged to its caller's memory cgroup.
 * @ring_bytes_used: how much of it is in use
 */
struct pmuring_info {
	__u32 abi_version;
	__u32 flags;
	__u32 features;
	__u32 vendor;
	__u32 family;
	__u32 model;
	__u32 stepping;
	__u32 nr_units;
	__u32 nr_cpus;
	__u32 tsc_khz;
	__u32 reservations;
	__u32 reservation_epoch;
	__aligned_u64 ring_bytes_limit;
	__aligned_u64 ring_bytes_used;
};

/* A unit's scope says which CPUs share one instance of it. Such a set of CPUs is a domain. */
enum pmuring_scope {
	PMURING_SCOPE_THREAD,
	PMURING_SCOPE_CORE,
	PMURING_SCOPE_L3,
	PMURING_SCOPE_DIE,
	PMURING_SCOPE_SOCKET,
	PMURING_NR_SCOPES,
};

#define PMURING_UNIT_CORE_PMU (1U << 0) /* These are the CPU's own programmable counters. */
#define PMURING_UNIT_FREE_RUNNING (1U << 1) /* It is only read; a config is a counter number. */
#define PMURING_UNIT_ENERGY (1U << 2) /* A slot's scale turns its count into joules. */
#define PMURING_UNIT_SATURATES (1U << 3) /* Its counters stick at their top and do not wrap. */
#define PMURING_UNIT_UNRESERVED (1U << 4) /* perf cannot be kept off, so each tick checks it. */
#define PMURING_UNIT_TSX_COUNTER3 (1U << 5) /* Counter 3 is left out, as TSX may corrupt it. */
#define PMURING_UNIT_HT_LEAK (1U << 6) /* Events 0xd0 to 0xd3 leak between siblings. */
#define PMURING_UNIT_FULL_WRITE (1U << 7) /* Any value can be preset. */
#define PMURING_UNIT_OTHER_MEMORY (1U << 8) /* It does not see the HBM or CXL memory that exists. */

/**
 * struct pmuring_unit - a bank of counters
 * @index: in: which unit
 * @flags: PMURING_UNIT_*
 * @name: such as "cpu", "cpu_atom", "msr", "cha", "imc" or "power"
 * @scope: enum pmuring_scope
 * @version: the architectural version of a core PMU, else 0
 * @core_type: CPUID leaf 0x1a's EAX for a hybrid CPU's core PMU, else 0
 * @nr_boxes: the boxes that passed their probe, in all domains together
 * @nr_failed: the boxes that failed it, and are left out
 * @width: of the general counters, in bits
 * @fixed_width: of the fixed counters
 * @refresh_ns: how often the hardware updates the counters; 0 for at once
 * @counters: the counters that exist
 * @config_mask: the bits that an event's config may have
 * @config1_mask: the same for config1
 * @absent_events: architectural events that CPUID leaf 0xa's EBX withdraws
 */
struct pmuring_unit {
	__u32 index;
	__u32 flags;
	char name[PMURING_UNIT_NAME_SIZE];
	__u32 scope;
	__u32 version;
	__u32 core_type;
	__u32 nr_boxes;
	__u32 nr_failed;
	__u32 width;
	__u32 fixed_width;
	__u32 refresh_ns;
	__aligned_u64 counters;
	__aligned_u64 config_mask;
	__aligned_u64 config1_mask;
	__aligned_u64 absent_events;
};

/**
 * struct pmuring_box - one box of a unit whose scope is L3 or wider
 * @unit: in: which unit
 * @index: in: from 0 to below nr_boxes + nr_failed
 * @domain: where it is
 * @box: its number in that domain
 * @failed: 1 if it failed its probe and is left out
 * @reserved: zero
 *
 * A domain's boxes are added when its first CPU comes online. Earlier boxes keep their indices.
 */
struct pmuring_box {
	__u32 unit;
	__u32 index;
	__u32 domain;
	__u32 box;
	__u32 failed;
	__u32 reserved;
};

/**
 * struct pmuring_cpu - where a CPU is
 * @cpu: in: which CPU
 * @online: 1 or 0. For a CPU never seen online the fields below are PMURING_NONE,
 *	except for the socket of one that is present.
 * @unit: its core PMU, or PMURING_NONE
 * @domain: for each enum pmuring_scope, the domain that it lies in. Domains are
 *	unique on the machine, and keep their numbers while the module is loaded.
 *	Thread and socket domains are the kernel's CPU and package numbers.
 * @core_id: the kernel's number for its core, unique in the socket
 * @node: its NUMA node
 */
struct pmuring_cpu {
	__u32 cpu;
	__u32 online;
	__u32 unit;
	__u32 domain[PMURING_NR_SCOPES];
	__u32 core_id;
	__u32 node;
};

/**
 * struct pmuring_probe - the present state of one CPU's core PMU
 * @cpu: in: which CPU
 * @owner: the process whose sampler is using it, or 0
 * @enabled: the counters that are enabled, by anyone
 * @digest: changes whenever a select or a control register does
 */
struct pmuring_probe {
	__u32 cpu;
	__u32 owner;
	__aligned_u64 enabled;
	__aligned_u64 digest;
};

#define PMURING_WATCHDOG_PRESENT (1U << 0) /* The kernel has one that uses a core counter. */
#define PMURING_WATCHDOG_PAUSED (1U << 1) /* The module has turned it off for now. */

/**
 * struct pmuring_watchdog - how the NMI watchdog stands
 * @flags: PMURING_WATCHDOG_*
 * @reserved: zero
 */
struct pmuring_watchdog {
	__u32 flags;
	__u32 reserved;
};

/**
 * struct pmuring_pause - a request to pause the NMI watchdog
 * @sysctl_fd: /proc/sys/kernel/nmi_watchdog, open for reading and writing. It shows
 *	that the caller may change the setting, and can be closed after the call.
 * @reserved: zero
 */
struct pmuring_pause {
	__s32 sysctl_fd;
	__u32 reserved;
};

#define PMURING_EVENT_PRESET (1U << 0) /* Load a core PMU's counter with the preset. */
#define PMURING_EVENT_ALONE (1U << 1) /* No other event may use a general counter. */

/**
 * struct pmuring_event - something to count
 * @unit: which unit counts it
 * @box: one box number in each domain, or PMURING_NONE for all
 * @flags: PMURING_EVENT_*
 * @reserved: zero
 * @config: the control word, as the vendor's manual lays it out. The enable bit
 *	is optional. On a core PMU it needs the user bit, the kernel bit or both,
 *	and on Intel's, event 0 with umask n names fixed counter n - 1. On an
 *	Intel uncore box, event 0xff names the fixed counter.
 * @config1: the value of the event's offcore or frontend register, or of its
 *	box's filters with the second in the upper half
 * @counters: if not zero, only these counters may be used. It can narrow the
 *	module's own constraints and never widens them.
 * @preset: see PMURING_EVENT_PRESET
 */
struct pmuring_event {
	__u32 unit;
	__u32 box;
	__u32 flags;
	__u32 reserved;
	__aligned_u64 config;
	__aligned_u64 config1;
	__aligned_u64 counters;
	__aligned_u64 preset;
};

/*
 * Why a call was refused. Each comment gives the call's errno, then the fields of struct
 * pmuring_refusal that are set, then what they mean.
 */
enum pmuring_reason {
	PMURING_REASON_NONE, /* The errno says all that there is to say. */
	PMURING_REASON_ARGUMENT, /* EINVAL: a flag, size or reserved field */
	PMURING_REASON_NO_UNIT, /* ENODEV: event; no such unit, or not on the chosen CPUs */
	PMURING_REASON_NO_BOX, /* ENODEV: event */
	PMURING_REASON_CPU_OFFLINE, /* ENXIO: cpu */
	PMURING_REASON_CONFIG_BITS, /* EINVAL: event; value is the bits not allowed */
	PMURING_REASON_CONFIG1_BITS, /* EINVAL: event; value is the bits not allowed */
	PMURING_REASON_NO_PRIVILEGE, /* EINVAL: event counts neither user nor kernel mode */
	PMURING_REASON_NEEDS_CONFIG1, /* EINVAL: event counts nothing without config1 */
	PMURING_REASON_NEEDS_PEBS, /* EINVAL: event */
	PMURING_REASON_NO_COUNTER, /* EINVAL: event can use no counter of this unit */
	PMURING_REASON_TOO_MANY, /* ENOSPC: event, other; value is the counters fought over */
	PMURING_REASON_CONFLICT, /* ENOSPC: event and other need different config1 values */
	PMURING_REASON_ALONE, /* ENOSPC: event must be alone, and other is there */
	PMURING_REASON_PRESET, /* EINVAL: event's counter cannot be loaded with that value */
	PMURING_REASON_INTERVAL, /* ERANGE: cpu; value is the shortest interval that holds */
	PMURING_REASON_MEMORY, /* ENOMEM: value is the ring bytes still free */
	PMURING_REASON_SAMPLERS, /* EUSERS: PMURING_MAX_SAMPLERS are configured */
	PMURING_REASON_PERF, /* EBUSY: perf or the NMI watchdog holds the core PMU */
	PMURING_REASON_OWNED, /* EBUSY: unit, cpu; value is the other sampler's process */
	PMURING_REASON_BUSY, /* EBUSY: unit, cpu, box; firmware or another tool uses it */
	PMURING_REASON_HARDWARE, /* EIO: unit, cpu, box; a register faulted or lost its value */
	PMURING_REASON_NO_TASK, /* ESRCH */
	PMURING_REASON_NO_READER, /* ENXIO: unit; nothing is online to read; value is a domain */
};

/**
 * struct pmuring_refusal - what was at fault; fields that do not apply are PMURING_NONE
 * @reason: enum pmuring_reason
 * @event: an index into the events given
 * @other: the event that it clashes with
 * @cpu: a CPU number
 * @unit: a unit index
 * @box: a box number
 * @value: depends on the reason
 */
struct pmuring_refusal {
	__u32 reason;
	__u32 event;
	__u32 other;
	__u32 cpu;
	__u32 unit;
	__u32 box;
	__aligned_u64 value;
};

#define PMURING_CONFIG_OVERWRITE (1U << 0) /* The rings keep only the newest records. */
#define PMURING_CONFIG_ALIGN (1U << 1) /* t0 is a multiple of the interval on CLOCK_REALTIME. */
#define PMURING_CONFIG_TASK (1U << 2) /* Thread units count only pid and its descendants. */
#define PMURING_CONFIG_ON_EXEC (1U << 3) /* With TASK, counting begins at pid's next exec. */
/*
 * The run stops when the process that opened the device closes any descriptor of it, as it
 * does when it dies. Without this flag, a child that has inherited one keeps the run going.
 */
#define PMURING_CONFIG_STOP_ON_CLOSE (1U << 4)

/**
 * struct pmuring_config - what a sampler is to do
 * @flags: PMURING_CONFIG_*
 * @nr_events: how many there are at @events
 * @events: the address of an array of struct pmuring_event
 * @cpus: the address of a bitmap, with CPU n in bit n % 8 of byte n / 8, of the
 *	CPUs whose thread and core units are sampled; 0 for all, as
 *	PMURING_CONFIG_TASK demands. That includes each CPU that is offline and has
 *	been online since the module was loaded. Wider units cover the whole machine.
 * @reader_cpus: the same for the CPUs that read the wider units. A domain's boxes
 *	are spread over those of them that lie in it. Where none does, one CPU is
 *	chosen, outside @cpus if possible.
 * @cpus_bytes: the length of each bitmap
 * @pid: for PMURING_CONFIG_TASK, in the caller's namespace. If the caller descends
 *	from it, the caller and its own descendants are left out.
 * @interval_ns: between ticks
 * @duration_ns: stop this long after t0; 0 to run until told
 * @check_ns: records become visible in batches, each after a check that nobody
 *	has rewritten the registers. This is the longest time that a sample
 *	waits for one; 0 means PMURING_MAX_CHECK_NS. Between ticks that lie
 *	further apart, checks come every PMURING_MAX_CHECK_NS.
 * @ring_records: each grid ring's capacity, a power of two
 * @marker_records: the same for marker rings; 0 for none
 * @watermark: poll() reports POLLIN once a ring has this many unread records, or
 *	is half full; 0 means 1
 * @nr_streams: out: streams are numbered from 0
 * @tick_cost_ns: out: how long the busiest CPU's reads took in a trial
 * @min_interval_ns: out: the shortest interval that these events allow
 * @refusal: out
 */
struct pmuring_config {
	__u32 flags;
	__u32 nr_events;
	__aligned_u64 events;
	__aligned_u64 cpus;
	__aligned_u64 reader_cpus;
	__u32 cpus_bytes;
	__u32 pid;
	__aligned_u64 interval_ns;
	__aligned_u64 duration_ns;
	__aligned_u64 check_ns;
	__u32 ring_records;
	__u32 marker_records;
	__u32 watermark;
	__u32 nr_streams;
	__aligned_u64 tick_cost_ns;
	__aligned_u64 min_interval_ns;
	struct pmuring_refusal refusal;
};

/* What a slot's value means, and so how the values of several records are combined. */
enum pmuring_slot_kind {
	PMURING_SLOT_TOTAL, /* It is a count since the first baseline. Take its differences. */
	PMURING_SLOT_GAUGE, /* It is a level, such as a temperature. Take its mean. */
	PMURING_SLOT_TIME, /* It totals the nanoseconds for which a group of events has counted. */
	PMURING_SLOT_LABEL, /* It names something, such as a task, and is never combined. */
};

/**
 * struct pmuring_slot - one value in a stream's records
 * @event: an index into the events given
 * @box: the box that counts it
 * @counter: the counter that it was given; START may move it off a busy one
 * @width: for a total, that counter's width in bits
 * @bits: the same for a slot of any kind
 * @kind: enum pmuring_slot_kind
 * @scale_num: for an energy unit, one count is @scale_num / @scale_den joules
 * @scale_den: see above; both are 1 elsewhere
 * @select: the control word as programmed, or 0 for a counter that has none
 * @raw: what the counter read last
 */
struct pmuring_slot {
	__u32 event;
	__u32 box;
	__u32 counter;
	union {
		__u32 width;
		struct {
			__u16 bits;
			__u16 kind;
		};
	};
	__u32 scale_num;
	__u32 scale_den;
	__aligned_u64 select;
	__aligned_u64 raw;
};

enum pmuring_stream_kind {
	PMURING_STREAM_CPU, /* It has all the thread-scope events of one CPU. */
	PMURING_STREAM_SHARED, /* It has some or all boxes of one wider unit in one domain. */
	PMURING_STREAM_MARKER, /* It has one CPU's markers, with the slots of its CPU stream. */
};

/**
 * struct pmuring_stream - one ring and the layout of its records
 * @index: in: which stream
 * @kind: enum pmuring_stream_kind
 * @scope: enum pmuring_scope
 * @domain: in that scope
 * @cpu: the CPU that writes it now, or last did
 * @nr_slots: in: the room at @slots; out: the slots in each record
 * @slots: in: the address of an array of struct pmuring_slot to fill
 * @record_bytes: the size of each record
 * @nr_records: the ring's capacity
 * @ring_offset: mmap() this, shared and read-only, for a struct pmuring_ring
 * @ring_bytes: the length of that mapping
 * @tail_offset: mmap() one page of this, shared and writable, for a struct pmuring_tail
 */
struct pmuring_stream {
	__u32 index;
	__u32 kind;
	__u32 scope;
	__u32 domain;
	__u32 cpu;
	__u32 nr_slots;
	__aligned_u64 slots;
	__u32 record_bytes;
	__u32 nr_records;
	__aligned_u64 ring_offset;
	__aligned_u64 ring_bytes;
	__aligned_u64 tail_offset;
};

/**
 * struct pmuring_ring - the kernel's side of a ring
 * @head: how many records have been published; load it with acquire ordering
 * @reserved: zero
 * @data: record n lies at (n % nr_records) * record_bytes
 *
 * A published record never changes, unless PMURING_CONFIG_OVERWRITE is set. Such
 * a ring ignores the tail. Read it only while it is frozen or stopped: it then
 * holds the last nr_records records before @head, or all if there are fewer.
 *
 * One more record lies after the nr_records of @data. While a grid ring is frozen,
 * it is the STOP that would have ended the stream at that moment, or has type 0 if
 * the stream was not running then.
 */
struct pmuring_ring {
	__aligned_u64 head;
	__aligned_u64 reserved[7];
	__u8 data[];
};

/**
 * struct pmuring_tail - the reader's side of a ring
 * @tail: how many records it has finished with; store it with release ordering
 */
struct pmuring_tail {
	__aligned_u64 tail;
};

/*
 * A grid stream holds BASELINE, then SAMPLE and IDLE records, then STOP. While
 * no CPU can serve it, it holds PAUSE and later another BASELINE. If none can at
 * the start, its first BASELINE and its PAUSE both have the time of tick 0.
 *
 * A tick is missed if the timer came too late for it, and lost if the ring was
 * full. Between records a and b, of which b stands for n ticks (1 for SAMPLE,
 * idle_ticks for IDLE, else 0):
 *
 *	lost   = b.seq - a.seq - n
 *	missed = (b.tick - a.tick) - (b.seq - a.seq)
 *
 * Neither costs any count, since the records hold running totals.
 */
enum pmuring_record_type {
	PMURING_RECORD_BASELINE = 1, /* Counting begins, at tick 0 or again after a pause. */
	PMURING_RECORD_SAMPLE,
	/*
	 * It stands for idle_ticks samples, the last on this tick. All have these
	 * totals and were taken exactly when due: the task was not on this CPU.
	 */
	PMURING_RECORD_IDLE,
	PMURING_RECORD_PAUSE, /* The CPU goes offline, or the machine goes to sleep. */
	PMURING_RECORD_STOP, /* The stream ends. There is always room for this record. */
	PMURING_RECORD_BEGIN, /* A marker says that a region begins. */
	PMURING_RECORD_END, /* A marker says that a region ends. */
};

/* Each status bit speaks of the time since the ring's previous record. */
#define PMURING_STATUS_DISTURBED (1U << 0) /* Someone else rewrote or froze the counters. */
#define PMURING_STATUS_GAP (1U << 1) /* They went unread for so long that they may have wrapped. */
#define PMURING_STATUS_FAULT (1U << 2) /* A read failed, or gave more than the unit can count. */
#define PMURING_STATUS_PAUSED (1U << 3) /* Nothing was counted for a while; the rest is exact. */
#define PMURING_STATUS_INCOMPLETE (1U << 4) /* A CPU with no stream should have counted too. */
/* With any of these, the differences from the previous record mean nothing. */
#define PMURING_STATUS_VOID (PMURING_STATUS_DISTURBED | PMURING_STATUS_GAP | PMURING_STATUS_FAULT)

/**
 * struct pmuring_record_mark - who set a marker
 * @tid: the thread, in the namespace of the sampler's owner
 * @region: as PMURING_IOC_ADD_REGION numbered it
 * @lost: markers dropped since this ring's previous record, up to 65535
 * @migrations: how often the thread has moved between CPUs
 * @switches: how often it has been switched out
 */
struct pmuring_record_mark {
	__u32 tid;
	__u16 region;
	__u16 lost;
	__u32 migrations;
	__u32 switches;
};

/**
 * struct pmuring_record - one reading of a stream's counters
 * @type: enum pmuring_record_type
 * @status: PMURING_STATUS_*; final by the time that the record is published
 * @read_ns: how long the reads took; 0 if the totals stand still and nothing was read
 * @idle_ticks: in its place for PMURING_RECORD_IDLE
 * @time_ns: CLOCK_MONOTONIC just before the reads
 * @tick: the latest tick due at that time; 0 in the first baseline
 * @seq: how many grid samples the stream has taken, dropped ones included
 * @mark: in place of those two for a marker
 * @total: each slot's value. For a total that is the count since the first
 *	baseline, free of wraps; see enum pmuring_slot_kind for the others.
 */
struct pmuring_record {
	__u16 type;
	__u16 status;
	union {
		__u32 read_ns;
		__u32 idle_ticks;
	};
	__aligned_u64 time_ns;
	union {
		struct {
			__aligned_u64 tick;
			__aligned_u64 seq;
		};
		struct pmuring_record_mark mark;
	};
	__aligned_u64 total[];
};

/**
 * struct pmuring_start - the grid that a run was given
 * @t0_ns: out: tick 0, on CLOCK_MONOTONIC
 * @t0_realtime_ns: out: the same moment on CLOCK_REALTIME
 * @refusal: out; a refused START changes no register, and may be tried again
 */
struct pmuring_start {
	__aligned_u64 t0_ns;
	__aligned_u64 t0_realtime_ns;
	struct pmuring_refusal refusal;
};

/**
 * struct pmuring_clock_step - a jump of the wall clock, as when it is set or after a suspend
 * @time_ns: in: find the first jump later than this; out: when it was. Both are
 *	on CLOCK_MONOTONIC.
 * @realtime_ns: what CLOCK_REALTIME read just after it
 *
 * The module keeps the last PMURING_MAX_CLOCK_STEPS. ENOENT means that there is none.
 */
struct pmuring_clock_step {
	__aligned_u64 time_ns;
	__aligned_u64 realtime_ns;
};

enum pmuring_state {
	PMURING_STATE_NEW,
	PMURING_STATE_CONFIGURED,
	PMURING_STATE_RUNNING,
	PMURING_STATE_STOPPED, /* poll() reports POLLHUP. */
};

/**
 * struct pmuring_status - how a run stands
 * @state: enum pmuring_state
 * @frozen: 1 between FREEZE and THAW; poll() then reports POLLPRI
 * @nr_regions: how many have names
 * @reserved: zero
 * @markers_lost: markers that found their ring full or frozen
 * @markers_outside: markers set on a CPU that is not sampled
 */
struct pmuring_status {
	__u32 state;
	__u32 frozen;
	__u32 nr_regions;
	__u32 reserved;
	__aligned_u64 markers_lost;
	__aligned_u64 markers_outside;
};

/**
 * struct pmuring_region - a name for markers; equal names get equal numbers
 * @region: its number: out for ADD_REGION, in for GET_REGION
 * @reserved: zero
 * @name: ends in a zero byte
 */
struct pmuring_region {
	__u32 region;
	__u32 reserved;
	char name[PMURING_REGION_NAME_SIZE];
};

#define PMURING_IOC_TYPE 0xb9

#define PMURING_IOC_GET_INFO _IOR(PMURING_IOC_TYPE, 0, struct pmuring_info)
#define PMURING_IOC_GET_UNIT _IOWR(PMURING_IOC_TYPE, 1, struct pmuring_unit)
#define PMURING_IOC_GET_BOX _IOWR(PMURING_IOC_TYPE, 2, struct pmuring_box)
#define PMURING_IOC_GET_CPU _IOWR(PMURING_IOC_TYPE, 3, struct pmuring_cpu)
#define PMURING_IOC_PROBE _IOWR(PMURING_IOC_TYPE, 4, struct pmuring_probe)
/* Sleeps until no sampler keeps perf off the core counters. */
#define PMURING_IOC_WAIT_FREE _IO(PMURING_IOC_TYPE, 5)
#define PMURING_IOC_GET_CLOCK_STEP _IOWR(PMURING_IOC_TYPE, 6, struct pmuring_clock_step)
#define PMURING_IOC_GET_WATCHDOG _IOR(PMURING_IOC_TYPE, 7, struct pmuring_watchdog)
/*
 * Turns the NMI watchdog off, if it is on. The pause lasts until this sampler's run ends, until
 * RESUME_WATCHDOG, or until the process that opened the device closes a descriptor of it. The
 * module turns the watchdog on again once no pause is left and no run has the core counters.
 */
#define PMURING_IOC_PAUSE_WATCHDOG _IOW(PMURING_IOC_TYPE, 8, struct pmuring_pause)
#define PMURING_IOC_RESUME_WATCHDOG _IO(PMURING_IOC_TYPE, 9)

/* It writes no register. A refused one may be tried again. */
#define PMURING_IOC_CONFIGURE _IOWR(PMURING_IOC_TYPE, 16, struct pmuring_config)
#define PMURING_IOC_GET_STREAM _IOWR(PMURING_IOC_TYPE, 17, struct pmuring_stream)
/* Returns once every baseline is published. After EINTR the run goes on: call it again. */
#define PMURING_IOC_START _IOR(PMURING_IOC_TYPE, 18, struct pmuring_start)
/* Returns once every STOP record is published and the registers are restored. */
#define PMURING_IOC_STOP _IO(PMURING_IOC_TYPE, 19)
#define PMURING_IOC_GET_STATUS _IOR(PMURING_IOC_TYPE, 20, struct pmuring_status)
#define PMURING_IOC_GET_REGION _IOWR(PMURING_IOC_TYPE, 21, struct pmuring_region)
/*
 * These serve the flight recorder. FREEZE publishes what the rings hold, and samples are
 * then lost until THAW. A run that stops while frozen adds its STOP records at THAW.
 */
#define PMURING_IOC_FREEZE _IO(PMURING_IOC_TYPE, 22)
#define PMURING_IOC_THAW _IO(PMURING_IOC_TYPE, 23)
/*
 * Returns a marker descriptor, close-on-exec, to hand to the measured program.
 * It neither controls the run nor keeps it alive. It takes only the calls below,
 * which fail with ESHUTDOWN unless the sampler is running.
 */
#define PMURING_IOC_OPEN_MARKER _IO(PMURING_IOC_TYPE, 24)

#define PMURING_IOC_ADD_REGION _IOWR(PMURING_IOC_TYPE, 32, struct pmuring_region)
/* The argument is a region's number, by value. Each reads this CPU's counters at once. */
#define PMURING_IOC_BEGIN _IO(PMURING_IOC_TYPE, 33)
#define PMURING_IOC_END _IO(PMURING_IOC_TYPE, 34)
/* The program asks for a FREEZE. It does nothing unless the rings overwrite. */
#define PMURING_IOC_TRIGGER _IO(PMURING_IOC_TYPE, 35)

#endif /* _UAPI_PMURING_H */
