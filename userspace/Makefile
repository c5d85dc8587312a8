# SPDX-License-Identifier: MIT
BUILD ?= $(abspath ../build)
VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' ../dkms.conf)
SONAME := libpmuring.so.0
MARKERS := libpmuring-markers.so.0

CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -fPIC -fno-semantic-interposition -Wall -Wextra -Wshadow \
		   -Wmissing-prototypes -Wno-unused-parameter -Wno-missing-field-initializers \
		   -ffunction-sections
override LDFLAGS += -Wl,--gc-sections -Wl,--as-needed
override CPPFLAGS += -D_GNU_SOURCE -DPMURING_VERSION='"$(VERSION)"' \
		     -I../uapi -I../module/rules -Iinclude -Ilib -Icli
LIBS := -lpfm -ljson-c -ldeflate -lm -pthread

ifdef SANITIZE
override CFLAGS += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

lib := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard lib/*/*.c)) \
       $(patsubst ../module/%.c,$(BUILD)/obj/%.o,$(wildcard ../module/rules/*.c))
cli := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard cli/*.c cli/*/*.c))
examples := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))

all: $(BUILD)/libpmuring.a $(BUILD)/libpmuring.so $(BUILD)/pmuring $(examples)

define compile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<
endef

$(BUILD)/obj/%.o: %.c
	$(compile)

$(BUILD)/obj/%.o: ../module/%.c
	$(compile)

$(BUILD)/libpmuring.a: $(lib)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/$(SONAME): $(lib) lib/libpmuring.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) \
		-Wl,--version-script=lib/libpmuring.map -o $@ $(lib) $(LIBS)

# The markers are also a library of their own, which needs only the C library. They stay in the
# large one for programs that were linked before. Where a process has both, the dynamic linker
# binds every call to the same copy.
$(BUILD)/$(MARKERS): $(filter $(BUILD)/obj/lib/markers/%,$(lib)) lib/markers/markers.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(MARKERS) \
		-Wl,--version-script=lib/markers/markers.map -o $@ $(filter %.o,$^)

# Through this linker script, -lpmuring gives a program only those of the two that it calls.
$(BUILD)/libpmuring.so: $(BUILD)/$(MARKERS) $(BUILD)/$(SONAME)
	rm -f $@
	echo '/* GNU ld script */ INPUT(AS_NEEDED($(MARKERS) $(SONAME)))' >$@

$(BUILD)/pmuring: $(cli) $(BUILD)/libpmuring.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(examples): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/libpmuring.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)

.PHONY: all
