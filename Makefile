# gpuplan. `make deps run` and `make deps test` are all that a fresh machine needs.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/gpuplan
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions
BUILD ?= build
# Link-time optimisation speeds up ranking. Only gcc is sure to have it.
CFLAGS ?= -O2 -g $(shell $(CC) -v 2>&1 | grep -q "^gcc version 1[0-9]" && echo -flto=auto)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

ifndef INNER
# The outer make only puts goals in order. Library flags are looked up by an inner make, which
# starts after `deps` has installed the libraries.
inner = $(MAKE) --no-print-directory -j$(JOBS) INNER=1

.NOTPARALLEL:
.PHONY: all deps run test sanitize clean install uninstall dist deps-deb deb
.PHONY: deps-lint lint strict tidy test-strict format
.PHONY: docs capture accuracy fit bench growth deps-fuzz fuzz

all:
	@sh tools/deps.sh check build
	@$(inner) $(BUILD)/gpuplan

deps:
	@sh tools/deps.sh install build run test

deps-lint:
	@sh tools/deps.sh install build test lint

run: all
	@$(BUILD)/gpuplan $(ARGS)

# `make test SUITES='costs spot'` runs only those. PROGRAM is the gpuplan that the tests run.
PROGRAM = $(BUILD)/gpuplan
test:
	@sh tools/deps.sh check build test
	@$(inner) $(BUILD)/gpuplan $(BUILD)/run-tests
	GPUPLAN_PROGRAM=$(PROGRAM) $(BUILD)/run-tests $(SUITES)

sanitize:
	@$(MAKE) --no-print-directory test BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g \
	    -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'

deps-fuzz:
	@sh tools/deps.sh install build fuzz

# `make fuzz TARGETS='quotes feeds' FUZZ_SECONDS=600`. See docs/limits.md.
FUZZ_SECONDS ?= 180
fuzz:
	@sh tools/deps.sh check build fuzz
	@$(inner) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g -fno-sanitize-recover=all \
	    -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow' $(BUILD)/fuzz/fuzzer
	@sh tools/fuzz/run.sh $(BUILD)/fuzz/fuzzer $(FUZZ_SECONDS) $(TARGETS)

lint: strict tidy

# The quick part of lint: the layout, gcc's warnings as errors, and the layers. It has no link-time
# optimisation, which would hide some warnings and some symbols.
STRICT = BUILD=$(BUILD)/strict CFLAGS='-O2 -Werror'
strict:
	@sh tools/deps.sh check build test lint
	@$(inner) $(STRICT) check-format objects check-layers

test-strict:
	@$(MAKE) --no-print-directory test $(STRICT)

# The slow part: clang-tidy, with clang's warnings. It goes on past a file that has findings.
tidy:
	@sh tools/deps.sh check build test lint
	@$(inner) --keep-going tidy

format:
	@$(inner) format

docs: all
	$(BUILD)/gpuplan help fields > docs/scenario-fields.md
	$(BUILD)/gpuplan help offers > docs/offer-columns.md
	$(BUILD)/gpuplan help schema > docs/scenario.schema.json

capture: all
	sh tools/capture.sh $(BUILD)/gpuplan README.md

accuracy: all
	@$(inner) $(BUILD)/accuracy
	$(BUILD)/accuracy report

fit: all
	@$(inner) $(BUILD)/accuracy
	$(BUILD)/accuracy fit > $(BUILD)/fitted.def
	cp $(BUILD)/fitted.def planner/perf/fitted.def
	@$(inner) $(BUILD)/accuracy
	$(BUILD)/accuracy published > $(BUILD)/published.def
	cp $(BUILD)/published.def planner/perf/published.def

# `make bench BENCH=nine` runs only the cases that have the word in their names.
bench: all
	@$(inner) $(BUILD)/bench
	$(BUILD)/bench $(BUILD)/gpuplan $(BENCH)

growth: all
	@$(inner) $(BUILD)/growth
	$(BUILD)/growth $(BUILD)/gpuplan

# The shell leaves the ~ of PREFIX=~/.local alone, unless it is bash.
folders = $(foreach name,DESTDIR BINDIR MANDIR DOCDIR BASHDIR ZSHDIR,\
    $(name)="$(patsubst ~/%,$(HOME)/%,$($(name)))")

install: all
	@$(folders) sh tools/install.sh install $(BUILD)/gpuplan

uninstall:
	@$(folders) sh tools/install.sh uninstall

dist:
	@sh tools/package.sh dist $(BUILD)

deps-deb:
	@sh tools/deps.sh install build deb

deb:
	@sh tools/deps.sh check build deb
	@sh tools/package.sh deb $(BUILD)

clean:
	rm -rf $(BUILD)

else
include tools/build.mk
endif
