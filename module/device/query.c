// SPDX-License-Identifier: GPL-2.0
/* The calls that only ask. */
#include <linux/nospec.h>
#include <linux/uaccess.h>
#include <asm/tsc.h>

#include "device/clock.h"
#include "device/ioctl.h"
#include "backend/claim.h"
#include "pmu/memory.h"
#include "hw/topology.h"

int pmr_query_info(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	struct pmuring_info *info = &arg->info;

	info->abi_version = PMURING_ABI_VERSION;
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		info->flags |= PMURING_INFO_HYPERVISOR;
	if (hrtimer_resolution == 1)
		info->flags |= PMURING_INFO_HIGH_RES;
	info->features = PMR_CONFIG_FLAGS;
	info->vendor = pmr_model.vendor;
	info->family = pmr_model.family;
	info->model = pmr_model.model;
	info->stepping = pmr_model.stepping;
	info->nr_cpus = nr_cpu_ids;
	info->tsc_khz = tsc_khz;

	pmr_lock();
	info->nr_units = pmr_unit_count();
	pmr_core_reservations(&info->reservations, &info->reservation_epoch);
	pmr_config_memory(&info->ring_bytes_limit, &info->ring_bytes_used);
	pmr_unlock();
	return 0;
}

static void pmr_query_describe(const struct pmr_unit *unit, struct pmuring_unit *out)
{
	*out = (struct pmuring_unit){
		.index = unit->index,
		.flags = pmr_unit_flags(unit),
		.scope = pmr_unit_scope(unit),
		.version = unit->version,
		.core_type = unit->core_type,
		.width = unit->width,
		.fixed_width = unit->fixed_width,
		.refresh_ns = unit->refresh_ns,
		.counters = unit->offer.counters,
		.config_mask = unit->offer.config_mask,
		.config1_mask = unit->offer.rules->config1_mask,
		.absent_events = unit->absent_events,
	};
	if (pmr_unit_misses_memory(unit))
		out->flags |= PMURING_UNIT_OTHER_MEMORY;
	strscpy(out->name, unit->offer.rules->name, sizeof(out->name));
	for (unsigned int i = 0; i < unit->nr_boxes; i++)
		out->nr_failed += unit->boxes[i]->failed;
	out->nr_boxes = unit->nr_boxes - out->nr_failed;
}

int pmr_query_unit(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	const struct pmr_unit *unit;

	pmr_lock();
	unit = pmr_unit_get(arg->unit.index);
	if (unit)
		pmr_query_describe(unit, &arg->unit);
	pmr_unlock();
	return unit ? 0 : -ENOENT;
}

int pmr_query_box(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	const struct pmr_box *box = NULL;
	const struct pmr_unit *unit;

	if (arg->box.reserved)
		return -EINVAL;
	pmr_lock();
	unit = pmr_unit_get(arg->box.unit);
	if (unit && arg->box.index < unit->nr_boxes)
		box = unit->boxes[array_index_nospec(arg->box.index, unit->nr_boxes)];
	pmr_unlock();
	if (!box)
		return -ENOENT;
	arg->box.domain = box->domain;
	arg->box.box = box->id;
	arg->box.failed = box->failed;
	return 0;
}

int pmr_query_cpu(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	struct pmuring_cpu *out = &arg->cpu;
	unsigned int cpu = out->cpu;

	if (cpu >= nr_cpu_ids)
		return -ENOENT;
	cpu = array_index_nospec(cpu, nr_cpu_ids);
	memset(out, 0xff, sizeof(*out));
	out->cpu = cpu;

	pmr_lock();
	out->online = cpumask_test_cpu(cpu, &pmr_usable_cpus);
	if (cpu_possible(cpu) && pmr_cpu(cpu)->known) {
		const struct pmr_cpu *known = pmr_cpu(cpu);

		if (known->core)
			out->unit = known->core->index;
		memcpy(out->domain, known->domain, sizeof(out->domain));
		out->core_id = known->core_id;
		out->node = cpu_to_node(cpu);
	} else if (cpu_present(cpu)) {
		out->domain[PMURING_SCOPE_SOCKET] = pmr_cpu_socket(cpu);
	}
	pmr_unlock();
	return 0;
}

struct pmr_probe {
	struct pmr_usage usage;
	int err;
};

static void pmr_query_probe_here(void *info)
{
	const struct pmr_unit *unit = this_cpu_ptr(&pmr_cpus)->core;
	struct pmr_probe *probe = info;

	probe->err = unit ? unit->ops->usage(unit, NULL, &probe->usage) : -ENODEV;
}

int pmr_query_probe(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	struct pmr_probe probe = { .err = -ENXIO };
	unsigned int cpu = arg->probe.cpu;

	pmr_lock();
	if (cpu < nr_cpu_ids && cpumask_test_cpu(cpu, &pmr_usable_cpus)) {
		const struct pmr_sampler *owner;

		cpu = array_index_nospec(cpu, nr_cpu_ids);
		owner = pmr_cpu(cpu)->owner;
		arg->probe.owner = owner ? pid_vnr(owner->pid) : 0;
		smp_call_function_single(cpu, pmr_query_probe_here, &probe, true);
	}
	pmr_unlock();
	arg->probe.enabled = probe.usage.enabled;
	arg->probe.digest = probe.usage.digest;
	return probe.err;
}

int pmr_query_clock_step(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	return pmr_clock_next_step(&arg->clock_step);
}

int pmr_query_stream(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	struct pmuring_stream *out = &arg->stream;
	struct pmuring_slot __user *slots = u64_to_user_ptr(out->slots);
	struct pmr_stream *stream;
	struct pmr_ring *ring = pmr_sampler_ring(sampler, out->index, &stream);

	if (!ring)
		return -ENOENT;
	for (unsigned int i = 0; i < min(out->nr_slots, stream->nr_slots); i++) {
		const struct pmr_read *read = &stream->plan.reads[i];
		struct pmuring_slot slot = stream->slots[i];

		slot.raw = READ_ONCE(read->last) & READ_ONCE(read->mask);
		if (copy_to_user(&slots[i], &slot, sizeof(slot)))
			return -EFAULT;
	}

	if (ring == &stream->markers)
		out->kind = PMURING_STREAM_MARKER;
	else if (stream->scope == PMURING_SCOPE_THREAD)
		out->kind = PMURING_STREAM_CPU;
	else
		out->kind = PMURING_STREAM_SHARED;
	out->scope = stream->scope;
	out->domain = stream->domain;
	out->cpu = READ_ONCE(stream->cpu);
	out->nr_slots = stream->nr_slots;
	out->record_bytes = ring->record_bytes;
	out->nr_records = ring->mask + 1;
	out->ring_offset = pmr_mmap_offset(out->index, false);
	out->ring_bytes = pmr_ring_mapped_bytes(ring);
	out->tail_offset = pmr_mmap_offset(out->index, true);
	return 0;
}

int pmr_query_status(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	arg->status = (struct pmuring_status){
		.state = pmr_sampler_state(sampler),
		.frozen = READ_ONCE(sampler->frozen),
		.nr_regions = READ_ONCE(sampler->nr_regions),
		.markers_lost = atomic64_read(&sampler->markers_lost),
		.markers_outside = atomic64_read(&sampler->markers_outside),
	};
	return 0;
}
