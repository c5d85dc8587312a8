// SPDX-License-Identifier: GPL-2.0
/* Sleeps for a second. Prints CLOCK_MONOTONIC before and after, and the emulator's own measure. */
#include <unistd.h>

#include "pmuvm.h"
#include "base/units.h"

int main(void)
{
	u64 begin = pmr_now_ns(), outside = pmuvm_clock(), end;

	sleep(1);
	end = pmr_now_ns();
	outside = pmuvm_clock() - outside;
	printf("%llu %llu %llu\n", begin, end, outside);
	return 0;
}
