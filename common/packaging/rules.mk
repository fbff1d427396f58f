# Installing and packaging. Included by the Makefile.

PACKAGE = gator-tools
completiondir ?= $(datadir)/bash-completion/completions
docdir ?= $(datadir)/doc/$(PACKAGE)

install: all
	install -d '$(DESTDIR)$(bindir)' '$(DESTDIR)$(completiondir)' '$(DESTDIR)$(docdir)'
	install -m 755 $(PROGRAMS) '$(DESTDIR)$(bindir)'
	install -m 644 README man/report.png '$(DESTDIR)$(docdir)'
	for command in $(COMMANDS); do \
		install -m 644 common/packaging/completion.bash '$(DESTDIR)$(completiondir)'/$$command || exit; \
	done
	for section in 1 5 7; do \
		install -d '$(DESTDIR)$(mandir)'/man$$section && \
		install -m 644 man/*.$$section '$(DESTDIR)$(mandir)'/man$$section || exit; \
	done

DIST_FILES = cmd common man test Makefile configure.ac README .ci .clang-format .clang-tidy .gitignore

dist:
	@tar --create --gzip --file $(O)/$(PACKAGE)-$(VERSION).tar.gz --sort=name \
		--owner=0 --group=0 --numeric-owner --exclude=node_modules \
		--transform 's,^,$(PACKAGE)-$(VERSION)/,S' $(DIST_FILES)
	@echo $(O)/$(PACKAGE)-$(VERSION).tar.gz

deb: all
	@rm -rf $(O)/deb
	@$(MAKE) --silent install DESTDIR=$(abspath $(O))/deb/debian/$(PACKAGE) prefix=/usr
	@CC='$(CC)' common/packaging/deb.sh $(PACKAGE) $(VERSION) $(O)

.PHONY: install dist deb
