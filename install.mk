# SPDX-License-Identifier: GPL-2.0
# Installing and packaging; see docs/install.md. With DESTDIR, only files under it change.
VERSION := $(shell sed -n 's/^PACKAGE_VERSION="\(.*\)"/\1/p' dkms.conf)

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
# udev looks under no other prefix, and dkms only in /usr/src.
UDEVDIR ?= $(if $(filter /usr /usr/local,$(PREFIX)),$(PREFIX)/lib,/etc)/udev/rules.d
dkmsdir := /usr/src/pmuring-$(VERSION)

libraries := libpmuring libpmuring-markers
headers := userspace/include/libpmuring.h uapi/pmuring.h
module-sources := dkms.conf Kbuild uapi/pmuring.h module/compat.probe \
		  $(wildcard module/*.[ch] module/*/*.[ch])
topics := events metrics uncore output captures capture-format cpus abi migrating
man-pages := man1/pmuring.1 man3/libpmuring.3 $(topics:%=man7/pmuring-%.7)
live = $(if $(DESTDIR),,$(1))

man: $(addprefix $(BUILD)/,$(man-pages))

define man-page
	@mkdir -p $(@D)
	docs/to-man $< $(notdir $@) $(VERSION) $(topics) >$@.tmp
	@mv $@.tmp $@
endef

$(BUILD)/man1/pmuring.1: docs/tool.md docs/to-man dkms.conf
	$(man-page)

$(BUILD)/man3/libpmuring.3: docs/library.md docs/to-man dkms.conf
	$(man-page)

$(BUILD)/man7/pmuring-%.7: docs/%.md docs/to-man dkms.conf
	$(man-page)

# One after the other, so that nothing is touched until all is checked and built.
install:
	$(call live,module/dkms-setup check install $(VERSION))
	$(MAKE) install-userspace
	$(MAKE) install-module

uninstall: uninstall-module
	$(MAKE) uninstall-userspace

install-userspace: userspace man
	install -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(BUILD)/pmuring
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libpmuring.a $(BUILD)/libpmuring.so
	for name in $(libraries); do \
		install -m 755 $(BUILD)/$$name.so.0 '$(DESTDIR)$(LIBDIR)'/$$name.so.$(VERSION) && \
		ln -sf $$name.so.$(VERSION) '$(DESTDIR)$(LIBDIR)'/$$name.so.0 || exit; done
	install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)' $(headers)
	install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)/libpmuring' userspace/include/libpmuring/*.h
	rm -f $(BUILD)/libpmuring.pc
	sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	    -e "s|@VERSION@|$(VERSION)|; s|@LIBS@|$$(sed -n 's/^LIBS := //p' userspace/Makefile)|" \
	    userspace/libpmuring.pc.in >$(BUILD)/libpmuring.pc
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)/pkgconfig' $(BUILD)/libpmuring.pc
	install -D -m 644 userspace/completion.bash '$(DESTDIR)$(COMPLETIONDIR)/pmuring'
	for page in $(man-pages); do \
		install -D -m 644 $(BUILD)/$$page '$(DESTDIR)$(MANDIR)'/$$page || exit; done
	$(call live,[ "$$(id -u)" != 0 ] || /sbin/ldconfig)

uninstall-userspace:
	rm -f '$(DESTDIR)$(BINDIR)/pmuring' '$(DESTDIR)$(COMPLETIONDIR)/pmuring' \
	      '$(DESTDIR)$(LIBDIR)'/libpmuring.a $(libraries:%='$(DESTDIR)$(LIBDIR)'/%.so*) \
	      '$(DESTDIR)$(LIBDIR)/pkgconfig/libpmuring.pc' \
	      $(foreach header,$(notdir $(headers)),'$(DESTDIR)$(INCLUDEDIR)/$(header)') \
	      $(foreach page,$(man-pages),'$(DESTDIR)$(MANDIR)/$(page)')
	rm -rf '$(DESTDIR)$(INCLUDEDIR)/libpmuring'
	$(call live,[ "$$(id -u)" != 0 ] || /sbin/ldconfig)

install-module:
	$(call live,module/dkms-setup check install $(VERSION))
	$(call live,module/dkms-setup remove)
	for file in $(module-sources); do \
		install -D -m 644 $$file '$(DESTDIR)$(dkmsdir)'/$$file || exit; done
	install -D -m 644 -t '$(DESTDIR)$(UDEVDIR)' module/60-pmuring.rules
	$(call live,module/dkms-setup add $(VERSION))

uninstall-module:
	$(call live,module/dkms-setup check uninstall $(VERSION))
	$(call live,module/dkms-setup remove)
	$(if $(DESTDIR),rm -rf '$(DESTDIR)$(dkmsdir)')
	rm -f '$(DESTDIR)$(UDEVDIR)/60-pmuring.rules'
	$(call live,module/dkms-setup remove-group)

# From a copy, since dpkg-buildpackage writes into the tree and beside it.
deb-tree := $(BUILD)/deb/pmuring-$(VERSION)

deb:
	@test "$$(dpkg-parsechangelog -S Version)" = $(VERSION) || \
		{ echo "debian/changelog has no entry for $(VERSION)" >&2; exit 1; }
	rm -rf $(BUILD)/deb
	mkdir -p $(deb-tree)
	cp -R --parents $(module-sources) module/60-pmuring.rules module/dkms-setup Makefile \
	      install.mk *.md LICENSE LICENSES debian docs selftests userspace $(deb-tree)
	cd $(deb-tree) && env -u MAKEFLAGS -u BUILD dpkg-buildpackage --no-sign
	rm -rf $(deb-tree)

.PHONY: man install install-userspace install-module uninstall uninstall-userspace \
	uninstall-module deb
