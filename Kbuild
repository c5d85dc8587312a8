# SPDX-License-Identifier: GPL-2.0
obj-m := pmuring.o

pmuring-sources := $(wildcard $(src)/module/*/*.c)
pmuring-y := $(patsubst $(src)/%.c,%.o,$(sort $(pmuring-sources)))

ccflags-y := -I$(src)/uapi -I$(src)/module -I$(obj)
ccflags-y += -std=gnu11 -Wno-declaration-after-statement

quiet_cmd_probe = PROBE   $@
      cmd_probe = { echo "/* $(KERNELRELEASE) */"; \
	for name in $$(sed -n 's/^.ifdef PROBE_//p' $<); do \
		! $(CC) $(c_flags) -DPROBE_$$name -fsyntax-only -x c $< 2>/dev/null || \
		echo "$(pound)define PMR_HAVE_$$name 1"; \
	done; } >$@

$(obj)/probed.h: $(src)/module/compat.probe FORCE
	$(call if_changed,probe)

$(addprefix $(obj)/,$(pmuring-y)): | $(obj)/probed.h
targets += probed.h
