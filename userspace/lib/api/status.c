// SPDX-License-Identifier: MIT
/* This file has the words for the bits of a status. */
#include "base/error.h"
#include "libpmuring.h"

char *pmuring_status_text(char text[PMURING_STATUS_TEXT_SIZE], uint32_t status)
{
	static const struct {
		u32 bit;
		const char *word;
	} words[] = {
		{ PMURING_ROW_PARTIAL, "partial" },
		{ PMURING_ROW_LATE, "late" },
		{ PMURING_ROW_LOST, "lost" },
		{ PMURING_STATUS_PAUSED, "paused" },
		{ PMURING_STATUS_INCOMPLETE, "incomplete" },
		{ PMURING_ROW_SKEWED, "skewed" },
		{ PMURING_STATUS_DISTURBED, "disturbed" },
		{ PMURING_STATUS_GAP, "gap" },
		{ PMURING_STATUS_FAULT, "fault" },
		{ PMURING_ROW_MOVED, "moved" },
		{ PMURING_ROW_SHARED, "shared" },
		{ PMURING_ROW_UNPAIRED, "unpaired" },
	};
	char *end = text;

	for (unsigned int i = 0; i < ARRAY_SIZE(words); i++) {
		if (!(status & words[i].bit))
			continue;
		if (end != text)
			*end++ = '|';
		end = stpcpy(end, words[i].word);
	}
	return end == text ? stpcpy(text, "ok") : end;
}
