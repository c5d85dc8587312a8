# SPDX-License-Identifier: GPL-2.0
obj-m := pmuring.o

pmuring-sources := $(wildcard $(src)/module/*.c $(src)/module/*/*.c)
pmuring-y := $(patsubst $(src)/%.c,%.o,$(sort $(pmuring-sources)))

ccflags-y := -I$(src)/uapi -I$(src)/module -std=gnu11 -Wno-declaration-after-statement
