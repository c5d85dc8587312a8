# SPDX-License-Identifier: GPL-2.0
# docs/testing.md explains these. TESTS=… and FILES=… limit them.

test: packages
	@./run $(TESTS)

test-debug: packages
	@./run --debug $(TESTS)

test-all:
	@./install-packages --all
	@./run --all $(TESTS)

# Loads the module into the running kernel.
test-hardware: packages
	@./run --hardware $(TESTS)

lint: packages
	@./lint $(FILES)

format: packages
	@./lint --format $(FILES)

demo: packages
	@cd .. && selftests/vm/run -c 2 -- selftests/vm/guest/demo

bench: packages
	@$(MAKE) -C bench

packages:
	@./install-packages

.PHONY: test test-debug test-all test-hardware lint format demo bench packages
