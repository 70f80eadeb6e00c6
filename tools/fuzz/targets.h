/* The parsers as functions of bytes, for libFuzzer and for the suite of seeded mutations. */
#ifndef TOOLS_FUZZ_TARGETS_H
#define TOOLS_FUZZ_TARGETS_H

#include "app/app.h"

/* One run of a parser on some bytes, and what came of it. */
struct fuzz_attempt {
    const struct app *app;
    const char *path; /* a scratch file, which each attempt writes over */
    struct error err;
    const char *broken_invariant; /* NULL, or what the parser got wrong without crashing */
};

struct fuzz_target {
    const char *name; /* also of its folder of seeds, and of its dictionary */
    bool (*read)(struct fuzz_attempt *attempt, const struct buffer *bytes);
};

/* Ends with a NULL name. */
extern const struct fuzz_target fuzz_targets[];

/* True if the parser accepts the bytes. */
bool fuzz_try(const struct fuzz_target *target, struct fuzz_attempt *attempt, const char *bytes,
              size_t length);

#endif
