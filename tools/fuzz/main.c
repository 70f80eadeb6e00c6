/* libFuzzer's entry. FUZZ_TARGET names the parser. It works in the current folder. */
#include <stdio.h>
#include <stdlib.h>

#include "tools/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static const struct fuzz_target *start(struct app *app)
{
    const char *name = app_environment("FUZZ_TARGET");
    const struct fuzz_target *target = fuzz_targets;
    struct error err;
    while (target->name && !(name && text_equal(target->name, name)))
        target++;
    if (target->name && app_open(app, "store.db", "2026-12-25", &err))
        return target;
    fprintf(stderr, "%s\n",
            target->name ? error_describe(&err).text : "FUZZ_TARGET should name a target");
    exit(EXIT_FAILURE);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static struct app app;
    static const struct fuzz_target *target;
    target = target ? target : start(&app);
    struct fuzz_attempt attempt = {.app = &app, .path = "input"};
    fuzz_try(target, &attempt, (const char *)bytes, length);
    if (attempt.broken_invariant) {
        fprintf(stderr, "It is not so that %s.\n", attempt.broken_invariant);
        abort();
    }
    return 0;
}
