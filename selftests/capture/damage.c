// SPDX-License-Identifier: GPL-2.0
// run: host
/* The kept capture, cut at every byte and changed in every byte, never gives a wrong row. */
#include <fcntl.h>

#include "kselftest_harness.h"
#include "text.h"

#define TIMEOUT 280

static const struct options views[] = {
	{ .format = "csv", .run.per = "system" },
	{ .format = "csv", .run.per = "box" },
};

FIXTURE(kept)
{
	char *bytes;
	size_t size;
	size_t first; /* where the description's block ends */
	char *rows[ARRAY_SIZE(views)];
	int fd;
};

FIXTURE_SETUP(kept)
{
	int here = open(getenv("HERE") ?: ".", O_PATH);
	int fd = openat(here, "version1/run.pmr", O_RDONLY);
	enum verdict verdict;
	u32 body_bytes;

	ASSERT_GE(fd, 0);
	self->bytes = text_load(fd, &self->size);
	memcpy(&body_bytes, self->bytes + 20, sizeof(body_bytes));
	self->first = 16 + 20 + body_bytes + 1;
	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		self->rows[i] = text_of_capture(fd, views[i], &verdict);
		ASSERT_EQ(verdict, VERDICT_WHOLE);
	}
	self->fd = memfd_create("capture", 0);
	ASSERT_EQ(write(self->fd, self->bytes, self->size), (ssize_t)self->size);
}

FIXTURE_TEARDOWN(kept)
{
	free(self->bytes);
	for (size_t i = 0; i < ARRAY_SIZE(views); i++)
		free(self->rows[i]);
}

/* Returns how many lines @rows has, or -1 if one is not in @all or is out of order. Frees it. */
static int rows_among(char *rows, const char *all)
{
	int count = 0;

	for (const char *line = rows; line && *line && count >= 0; line = strchr(line, '\n') + 1) {
		size_t length = strchr(line, '\n') + 1 - line;

		while (*all && strncmp(all, line, length) != 0)
			all = strchr(all, '\n') + 1;
		if (!*all)
			printf("# a wrong row: %.*s", (int)length, line);
		count = *all ? count + 1 : -1;
		all += *all ? length : 0;
	}
	free(rows);
	return count;
}

/* The same for the capture as it now is, in all views together. */
static int rows_left(int fd, char *const *all, enum verdict *verdict)
{
	int sum = 0;

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		int count = rows_among(text_of_capture(fd, views[i], verdict), all[i]);

		if (count < 0)
			return count;
		sum += count;
	}
	return sum;
}

TEST_F_TIMEOUT(kept, cut_at_every_byte, TIMEOUT)
{
	enum verdict verdict;
	int previous = rows_left(self->fd, self->rows, &verdict), steps = 0;

	for (size_t size = self->size; size--;) {
		int count;

		ASSERT_EQ(ftruncate(self->fd, size), 0);
		count = rows_left(self->fd, self->rows, &verdict);
		ASSERT_GE(count, 0) TH_LOG("cut at %zu", size);
		ASSERT_EQ(verdict, size < self->first ? VERDICT_ERROR : VERDICT_CUT);
		/* Cutting off only the end block costs no row. */
		ASSERT_TRUE(size == self->size - 1 ? count == previous : count <= previous);
		steps += count < previous;
		previous = count;
	}
	ASSERT_GE(steps, 4);
}

TEST_F_TIMEOUT(kept, changed_in_every_byte, TIMEOUT)
{
	for (size_t at = 0; at < self->size; at++) {
		u8 changed = self->bytes[at] ^ (1 << at % 8);
		enum verdict verdict;

		ASSERT_EQ(pwrite(self->fd, &changed, 1, at), 1);
		ASSERT_GE(rows_left(self->fd, self->rows, &verdict), 0)
		TH_LOG("changed at %zu", at);
		ASSERT_EQ(verdict, VERDICT_ERROR) TH_LOG("changed at %zu", at);
		ASSERT_EQ(pwrite(self->fd, self->bytes + at, 1, at), 1);
	}
}

TEST_HARNESS_MAIN
