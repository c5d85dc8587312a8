// SPDX-License-Identifier: MIT
/*
 * The bare ABI: instructions on CPU 0, every millisecond for 10 ms. It needs only
 * pmuring.h, and the NMI watchdog off: sysctl kernel.nmi_watchdog=0
 */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <pmuring.h>

/* Event 0xc0 is retired instructions on Intel and AMD. Bits 16 and 17 are user and kernel mode. */
#define INSTRUCTIONS 0x300c0

int main(void)
{
	struct pmuring_cpu cpu = { .cpu = 0 };
	struct pmuring_event event = { .box = PMURING_NONE, .config = INSTRUCTIONS };
	uint8_t cpus = 1 << 0;
	struct pmuring_config config = {
		.nr_events = 1,
		.events = (uintptr_t)&event,
		.cpus = (uintptr_t)&cpus,
		.cpus_bytes = sizeof(cpus),
		.interval_ns = 1000000,
		.duration_ns = 10000000,
		.ring_records = 64,
	};
	struct pmuring_stream stream = { .index = 0 };
	struct pollfd device = { open(PMURING_DEVICE, O_RDWR | O_CLOEXEC), POLLIN };
	struct pmuring_start start = {};
	const struct pmuring_ring *ring;
	struct pmuring_tail *reader;
	__u64 tail = 0, before = 0;

	if (device.fd < 0 || ioctl(device.fd, PMURING_IOC_GET_CPU, &cpu))
		err(1, PMURING_DEVICE);
	event.unit = cpu.unit;
	if (ioctl(device.fd, PMURING_IOC_CONFIGURE, &config))
		err(1, "configure, reason %u", config.refusal.reason);
	if (ioctl(device.fd, PMURING_IOC_GET_STREAM, &stream))
		err(1, "stream");
	ring = mmap(NULL, stream.ring_bytes, PROT_READ, MAP_SHARED, device.fd,
		    (off_t)stream.ring_offset);
	reader = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, device.fd,
		      (off_t)stream.tail_offset);
	if (ring == MAP_FAILED || reader == MAP_FAILED)
		err(1, "mmap");
	if (ioctl(device.fd, PMURING_IOC_START, &start))
		err(1, "start, reason %u", start.refusal.reason);

	/* POLLHUP comes after the last record, so look at head once more. */
	while (!(device.revents & POLLHUP)) {
		__u64 head;

		if (poll(&device, 1, -1) < 0)
			err(1, "poll");
		head = __atomic_load_n(&ring->head, __ATOMIC_ACQUIRE);
		for (; tail < head; tail++) {
			const struct pmuring_record *record =
				(const void *)&ring
					->data[tail % stream.nr_records * stream.record_bytes];

			if (record->type == PMURING_RECORD_SAMPLE &&
			    !(record->status & PMURING_STATUS_VOID))
				printf("tick %llu at %llu ns: %llu instructions\n", record->tick,
				       record->time_ns - start.t0_ns, record->total[0] - before);
			before = record->total[0];
		}
		__atomic_store_n(&reader->tail, tail, __ATOMIC_RELEASE);
	}
	return 0;
}
