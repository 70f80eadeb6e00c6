/* The fuzzer's targets, on its seeds and on seeded mutations of them. */
#include <glob.h>

#include "tests/support/support.h"
#include "tools/fuzz/targets.h"

enum { MUTATIONS = 400, MAX_EDITS = 3, MAX_SPAN = 24 };

static const char *const splices[] = {"\"",         ",",      ";",   "\n",   "\t",
                                      "{",          "}",      "[]",  ":",    "null",
                                      "-",          "0",      ".",   "%",    "$",
                                      "1e308",      "1e-40",  "NaN", "\xFF", "\xE2",
                                      "\\u0",       "</row>", "<c>", "",     "99999999999999999999",
                                      "2147483648", "\u20AC"};

/* Replaces a short span with nothing, a mark, or another part of the text. */
static void mutate(struct buffer *text, uint64_t *state)
{
    struct buffer changed = {0};
    size_t at = random_below(state, (uint32_t)text->length + 1);
    size_t cut = random_below(state, 2) ? random_below(state, MAX_SPAN) : 0;
    const char *splice = random_below(state, 3)
                             ? splices[random_below(state, COUNT_OF(splices))]
                             : text->bytes + random_below(state, (uint32_t)text->length + 1);
    buffer_printf(&changed, "%.*s%.*s%s", (int)at, text->bytes, MAX_SPAN, splice,
                  text->bytes + at + strnlen(text->bytes + at, cut));
    buffer_free(text);
    *text = changed;
}

static bool is_accepted(const struct fuzz_target *target, struct fuzz_attempt *attempt,
                        const char *text)
{
    bool ok = fuzz_try(target, attempt, text, strlen(text));
    ck_assert_msg(!attempt->broken_invariant, "%s: it is not so that %s, for: %.2000s",
                  target->name, attempt->broken_invariant, text);
    return ok;
}

START_TEST(a_parser_reads_or_refuses_whatever_it_is_given)
{
    const struct fuzz_target *target = &fuzz_targets[_i];
    struct fuzz_attempt attempt = {.app = open_app(NULL), .path = "input"};
    uint64_t state = (uint64_t)_i + 1;
    int accepted = 0;
    glob_t seeds;
    ck_assert(glob(project_path(keep("tools/fuzz/seeds/%s/*", target->name)), 0, NULL, &seeds) ==
              0);
    for (size_t i = 0; i < seeds.gl_pathc; i++)
        ck_assert_msg(is_accepted(target, &attempt, read_file(seeds.gl_pathv[i])), "%s: %s",
                      seeds.gl_pathv[i], attempt.err.cause);
    for (size_t i = 0; seeds.gl_pathc && i < MUTATIONS; i++) {
        struct buffer text = {0};
        buffer_printf(&text, "%s", read_file(seeds.gl_pathv[i % seeds.gl_pathc]));
        for (uint32_t edits = 1 + random_below(&state, MAX_EDITS); edits; edits--)
            mutate(&text, &state);
        accepted += is_accepted(target, &attempt, text.bytes);
        buffer_free(&text);
    }
    globfree(&seeds);
    ck_assert_msg(accepted > 0 && accepted < MUTATIONS, "%s accepts %d", target->name, accepted);
}
END_TEST

SUITE(mutations)
{
    int count = 0;
    while (fuzz_targets[count].name)
        count++;
    tcase_add_loop_test(tests, a_parser_reads_or_refuses_whatever_it_is_given, 0, count);
}
