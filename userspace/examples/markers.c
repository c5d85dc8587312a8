// SPDX-License-Identifier: MIT
/*
 * Markers: two ways through one matrix, each counted by itself.
 *
 *	pmuring stat --regions -e cycles,instructions,cache-misses -- ./markers
 */
#include <stdio.h>

#include <libpmuring.h>

#define SIZE 512

static volatile int matrix[SIZE][SIZE];

int main(void)
{
	for (int pass = 0; pass < 3; pass++) {
		pmuring_region_begin("by rows");
		for (int row = 0; row < SIZE; row++)
			for (int column = 0; column < SIZE; column++)
				matrix[row][column]++;
		pmuring_region_end("by rows");

		pmuring_region_begin("by columns");
		for (int column = 0; column < SIZE; column++)
			for (int row = 0; row < SIZE; row++)
				matrix[row][column]++;
		pmuring_region_end("by columns");
	}
	printf("each cell was visited %d times\n", matrix[0][0]);
	return 0;
}
