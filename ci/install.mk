# Shared libraries, installation and the source archive.
.PHONY: libraries install uninstall dist

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
ABI_VERSION := 0

LIBRARY_NAMES := trampemit trampcheck
SHARED_LIBRARIES := $(patsubst %,$(BUILD)/lib%.so.$(VERSION),$(LIBRARY_NAMES))
PUBLIC_HEADERS := $(wildcard include/*.h)
SCHEMAS := $(call sources,oracles reports,*.schema.json)

libraries: $(ARCHIVES) $(SHARED_LIBRARIES)

# Objects are compiled with hidden visibility, so only what the public headers declare is exported.
$(BUILD)/libtrampemit.so.$(VERSION): $(EMIT_OBJECTS)
$(BUILD)/libtrampcheck.so.$(VERSION): $(CHECK_OBJECTS) $(BUILD)/libtrampemit.a
$(BUILD)/libtrampcheck.so.$(VERSION): private SHARED_NEEDS = $(LIBRARIES)
$(SHARED_LIBRARIES):
	@echo "link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F:.$(VERSION)=.$(ABI_VERSION)),-z,defs,--exclude-libs,ALL \
		-o $@ $^ $(SHARED_NEEDS)

# pkg-config takes a space in a path only with a backslash before it.
install: all libraries
	install -D -t "$(DESTDIR)$(BINDIR)" $(BUILD)/trampcheck
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" $(PUBLIC_HEADERS)
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(ARCHIVES) $(SHARED_LIBRARIES)
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/man/man1" docs/trampcheck.1
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/doc/trampcheck" $(wildcard README.md docs/*.md)
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/doc/trampcheck/examples" $(wildcard examples/*.*)
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/trampcheck" $(SCHEMAS) $(wildcard ci/*.yml)
	@set -e; for name in $(LIBRARY_NAMES); do \
		ln -sf lib$$name.so.$(VERSION) "$(DESTDIR)$(LIBDIR)/lib$$name.so.$(ABI_VERSION)"; \
		ln -sf lib$$name.so.$(ABI_VERSION) "$(DESTDIR)$(LIBDIR)/lib$$name.so"; \
		{ printf '%s\n' "prefix=$(PREFIX)" "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)" | sed 's/ /\\ /g'; \
		  sed 's/@VERSION@/$(VERSION)/; s/@PACKAGES@/$(PACKAGES)/' ci/$$name.pc.in; } | \
			install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/$$name.pc"; \
	done

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/trampcheck" "$(DESTDIR)$(DATADIR)/man/man1/trampcheck.1"
	rm -f $(foreach header,$(notdir $(PUBLIC_HEADERS)),"$(DESTDIR)$(INCLUDEDIR)/$(header)")
	rm -f $(foreach name,$(LIBRARY_NAMES),"$(DESTDIR)$(LIBDIR)/lib$(name)".* "$(DESTDIR)$(LIBDIR)/pkgconfig/$(name).pc")
	rm -rf "$(DESTDIR)$(DATADIR)/doc/trampcheck" "$(DESTDIR)$(DATADIR)/trampcheck"

DISTRIBUTED = $(wildcard Makefile *.md LICENSE* .clang-* .flake8 .gitignore .ci .github ci docs $(CODE_FOLDERS))

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/trampcheck-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--exclude=__pycache__ --transform 's,^,trampcheck-$(VERSION)/,S' $(DISTRIBUTED)
