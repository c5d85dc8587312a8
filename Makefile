# SPDX-License-Identifier: GPL-2.0
KDIR ?= $(firstword $(wildcard /lib/modules/$(shell uname -r)/build) \
		    $(shell ls -dvr /lib/modules/*/build 2>/dev/null))
BUILD ?= build

all: module userspace

module:
	@test -d "$(KDIR)" || { echo "no kernel headers: install linux-headers-$$(uname -r), or set KDIR" >&2; exit 1; }
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

userspace:
	$(MAKE) -C userspace BUILD=$(abspath $(BUILD))

test test-debug test-all lint format demo bench:
	$(MAKE) -C selftests $@

clean:
	rm -rf $(BUILD)
	test ! -d "$(KDIR)" || $(MAKE) -C $(KDIR) M=$(CURDIR) clean

include install.mk

.PHONY: all module userspace test test-debug test-all lint format demo bench clean
