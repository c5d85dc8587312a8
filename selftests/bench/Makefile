# SPDX-License-Identifier: GPL-2.0
# docs/performance.md explains the benchmark. PARTS=… limits it.

bench:
	@./run $(PARTS)

.PHONY: bench
