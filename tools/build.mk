# The rules behind the Makefile's goals.

FOLDERS := base planner finance pricing scenarios db report app tui cli
# The files with an ending, in some folders and their subfolders.
files = $(sort $(wildcard $(2:%=%/*.$(1)) $(2:%=%/*/*.$(1))))
SOURCES := $(call files,c,$(FOLDERS))
TEST_SOURCES := $(call files,c,tests)
TOOL_SOURCES := $(call files,c,tools)
HEADERS := $(call files,h,$(FOLDERS) tests tools)
ALL_SOURCES := $(SOURCES) $(TEST_SOURCES) $(TOOL_SOURCES)

EMBEDDED := $(BUILD)/embedded/catalog_files.o $(BUILD)/embedded/example_files.o
LIBRARY := $(filter-out $(BUILD)/cli/main.o,$(SOURCES:%.c=$(BUILD)/%.o)) $(EMBEDDED)

# One set of feature flags everywhere, so only the include paths come from pkg-config.
pkg = $(shell sh tools/deps.sh pkg-config $(1))
PACKAGES := ncursesw sqlite3 libcjson libutf8proc uchardet yajl zlib libzip expat xlsxwriter \
    libcurl
FEATURES := -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE -DNCURSES_WIDECHAR=1
INCLUDES := -I. $(patsubst -I%,-isystem %,$(filter -I%,$(call pkg,--cflags $(PACKAGES))))
LIBS := $(call pkg,--libs $(PACKAGES)) -lcsv -lglpk -lm -pthread
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wcast-qual -Wundef -Wvla \
    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-missing-field-initializers
COMPILE := -std=c11 $(FEATURES) $(INCLUDES) $(CPPFLAGS)

include tools/hardening.mk

$(BUILD)/gpuplan: $(BUILD)/cli/main.o $(LIBRARY)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

FUZZ_TARGETS := $(addprefix $(BUILD)/tools/fuzz/,targets.o packing.o)

$(BUILD)/run-tests: $(TEST_SOURCES:%.c=$(BUILD)/%.o) $(FUZZ_TARGETS) $(LIBRARY)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) $(call pkg,--libs check)

$(BUILD)/accuracy: $(patsubst %.c,$(BUILD)/%.o,$(wildcard tools/accuracy/*.c)) $(LIBRARY)
$(BUILD)/bench: $(addprefix $(BUILD)/tools/bench/,bench.o bill_file.o edit_timing.o made_up.o \
    offer_file.o usage.o) $(LIBRARY)
$(BUILD)/growth: $(addprefix $(BUILD)/tools/bench/,growth.o offer_file.o usage.o) \
    $(BUILD)/tools/fuzz/packing.o $(LIBRARY)
$(BUILD)/accuracy $(BUILD)/bench $(BUILD)/growth:
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/fuzzer: $(BUILD)/tools/fuzz/main.o $(FUZZ_TARGETS) \
    $(filter-out $(BUILD)/tui/% $(BUILD)/cli/%,$(LIBRARY))
	@echo "LINK $@"
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

# Check's macros do not pass the stricter warnings.
$(BUILD)/tests/%.o: WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
    -Wno-missing-field-initializers

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC   $<"
	@$(CC) $(HARDENING) $(COMPILE) $(WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embedded/catalog_files.c: $(sort $(wildcard db/catalog/*.csv))
$(BUILD)/embedded/example_files.c: $(sort $(wildcard scenarios/examples/*.json))
$(EMBEDDED:.o=.c): tools/embed.sh
	@mkdir -p $(@D)
	@sh tools/embed.sh $(basename $(@F)) $(filter-out tools/embed.sh,$^) > $@

$(EMBEDDED): %.o: %.c
	@$(CC) $(HARDENING) $(COMPILE) $(CFLAGS) -c -o $@ $<

.DELETE_ON_ERROR:
.PHONY: format check-format check-layers tidy objects

format:
	clang-format -i $(ALL_SOURCES) $(HEADERS)

check-format:
	@echo "FORMAT"
	@clang-format --dry-run --Werror $(ALL_SOURCES) $(HEADERS)

check-layers: $(SOURCES:%.c=$(BUILD)/%.o)
	@echo "LAYERS"
	@sh tools/layers.sh $(BUILD) $(ALL_SOURCES) $(HEADERS) $(call files,def,$(FOLDERS))

tidy: $(ALL_SOURCES:%.c=$(BUILD)/tidy/%.ok)

# Each of Check's assertions is a branch, so the analyzer spends its whole budget on a long test.
# Tests get a third of the usual number of steps.
TIDY_FLAGS := $(WARNINGS)
$(BUILD)/tidy/tests/%.ok: TIDY_FLAGS := -Xclang -analyzer-config -Xclang max-nodes=75000

$(BUILD)/tidy/%.ok: %.c $(HEADERS) .clang-tidy
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@clang-tidy --quiet $< -- $(COMPILE) $(TIDY_FLAGS) -fno-caret-diagnostics
	@touch $@

objects: $(ALL_SOURCES:%.c=$(BUILD)/%.o)

-include $(ALL_SOURCES:%.c=$(BUILD)/%.d)
