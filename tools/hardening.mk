# Hardening. These come before the user's flags, which therefore win. HARDEN=no leaves them out.

# Gives the flags if the compiler and the linker take them without a word.
if_taken = $(shell probe=$$(mktemp) && echo 'int main(void) { return 0; }' | \
    $(CC) -Werror $(1) -x c -o "$$probe" - >/dev/null 2>&1 && echo '$(1)'; rm -f "$$probe")
USER_FLAGS := $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
RELRO := -Wl,-z,relro,-z,now

ifneq ($(HARDEN),no)
HARDENING := -fstack-protector-strong $(call if_taken,-fstack-clash-protection) \
    $(call if_taken,-fcf-protection)
LINK_HARDENING := $(call if_taken,$(RELRO))

ifeq ($(filter -static -no-pie -fno-pie -fno-PIE,$(USER_FLAGS)),)
HARDENING += -fPIE
LINK_HARDENING += $(call if_taken,-fPIE -pie)
endif

# Fortified functions need the optimiser, and hide faults from the sanitizers.
ifneq ($(filter-out -O0,$(lastword $(filter -O%,$(CFLAGS)))),)
ifeq ($(findstring _FORTIFY_SOURCE,$(USER_FLAGS))$(findstring -fsanitize,$(USER_FLAGS)),)
HARDENING += -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2
endif
endif
endif

override LDFLAGS := $(LINK_HARDENING) $(LDFLAGS)
