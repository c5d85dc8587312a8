# SPDX-License-Identifier: GPL-2.0
# Builds selftests/DIR/NAME.c into $(BUILD)/selftests/DIR/NAME. selftests/run calls this in
# userspace/, to have that Makefile's flags and libraries, and sets KSELFTEST.
include Makefile

test-flags := -I../selftests/lib -I../selftests/vm/guest -Icli -isystem $(KSELFTEST) -pthread \
	      -Wno-missing-prototypes -Wno-shadow -Wno-sign-compare

# As an archive, the tool lends a test only the objects that the test calls.
$(BUILD)/selftests/cli.a: $(filter-out %/main.o,$(cli))
	@mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/selftests/%.o: ../selftests/%.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) $(test-flags) -O1 -MMD -MP -c -o $@ $<

$(BUILD)/selftests/%: $(BUILD)/selftests/%.o $(BUILD)/selftests/cli.a $(BUILD)/libpmuring.a
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ $(LIBS)

$(BUILD)/selftests/lib/workload: ../selftests/lib/workload.S
	@mkdir -p $(@D)
	$(CC) -nostdlib -static -o $@ $<

-include $(wildcard $(BUILD)/selftests/*/*.d)

.PRECIOUS: $(BUILD)/selftests/%.o
