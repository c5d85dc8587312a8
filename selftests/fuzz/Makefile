# SPDX-License-Identifier: GPL-2.0
# Each NAME.c here is a libFuzzer target, linked with the library under ASan and UBSan.
# NAME.dict and the files in NAME.seeds/ are used if they exist.
#
#	make run-NAME [SECONDS=600]	fuzz one target
#	make run [SECONDS=600]		fuzz each in turn

top := $(abspath ../..)
OUT ?= $(top)/build/fuzz
SECONDS ?= 600
LIMITS ?= -max_total_time=$(SECONDS)
CLANG ?= clang

flags := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
includes := -D_GNU_SOURCE $(addprefix -I$(top)/,uapi module/rules userspace/include userspace/lib)
libs := $(shell sed -n 's/^LIBS :\?= //p' $(top)/userspace/Makefile)
targets := $(basename $(wildcard *.c))

all: $(addprefix $(OUT)/,$(targets))

$(OUT)/libpmuring.a: FORCE
	$(MAKE) -C $(top)/userspace BUILD=$(OUT) CC=$(CLANG) \
		CFLAGS='$(flags) -fsanitize=fuzzer-no-link' $@

$(addprefix $(OUT)/,$(targets)): $(OUT)/%: %.c $(OUT)/libpmuring.a
	$(CLANG) $(flags) -fsanitize=fuzzer -Wall $(includes) -o $@ $^ $(libs)

run: $(addprefix run-,$(targets))

run-%: $(OUT)/%
	mkdir -p $<.corpus
	$< $(LIMITS) -timeout=10 -artifact_prefix=$<- \
		$(addprefix -dict=,$(wildcard $*.dict)) $<.corpus $(wildcard $*.seeds)

.PHONY: all run FORCE
