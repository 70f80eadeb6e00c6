/* Seeded random keys, clicks and resizes. Under `make sanitize` any fault or leak fails the test.
 */
#include <string.h>

#include "tests/support/screen.h"
#include "tests/support/stores.h"
#include "tui/terminal/terminal.h"

enum { BATCHES = 16, BATCH_KEYS = 36 };

static const char *const examples[] = {"chat-70b", "lora-8b", "serve-deepseek --set budget_usd=10M",
                                       "many.json", "finetune-70b"};
enum { ON_LONG_LISTS = 4 };

#define TWO                                                                                        \
    "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}, {'kind': 'capacity', 'chip': 'b200', "       \
    "'gpus': 8}"
#define MANY "{'horizon_months': 6, 'workloads': [" TWO ", " TWO ", " TWO ", " TWO "]}"

/* Nothing here quits, and with no slash, dot or tilde a typed path stays in the test's folder. */
static const char letters[] =
    "1234567812345678abcdefghijklmnoprstuvwxyzABCDEFGHIJKLNOPRSTUVWXYZ[]+-?=, 09";
static const char *const named[] = {
    "Up",     "Down", "Down", "Left",   "Right",  "Right", "Enter", "Enter", "Enter",
    "Tab",    "Tab",  "BTab", "Escape", "Escape", "Home",  "End",   "PPage", "NPage",
    "BSpace", "DC",   "F3",   "F4",     "F6",     "Space", "C-u",   "é",     "東"};

static const char *random_key(uint64_t *seed)
{
    if (random_below(seed, 2))
        return named[random_below(seed, COUNT_OF(named))];
    return keep("%c", letters[random_below(seed, sizeof letters - 1)]);
}

/* Jobs are held for runs of keys, so that some keys find a result there and others do not. */
static void type_batch(uint64_t *seed)
{
    enum { KEYS_A_RUN = 6 };
    for (int i = 0; i < BATCH_KEYS; i++) {
        if (i % KEYS_A_RUN == 0)
            (random_below(seed, 2) ? hold_jobs : release_jobs)();
        const char *key = random_key(seed);
        type(key);
    }
}

/* Leaves any question, and checks that keys are still answered. */
static void go_back_to_rank(void)
{
    type("Escape", "Escape");
    release_jobs();
    type("Escape", "Escape", "1", "M", "M");
    expect("The mouse works");
}

START_TEST(no_run_of_keys_breaks_it)
{
    uint64_t seed = 2026 + (uint64_t)_i;
    const char *other_seed = getenv("GPUPLAN_TEST_SEED");
    seed += other_seed ? strtoull(other_seed, NULL, 10) * COUNT_OF(examples) : 0;
    setenv("GPUPLAN_MIRROR", "http://127.0.0.1:1", 1);
    write_file("many.json", json_of(MANY));
    if (_i == ON_LONG_LISTS)
        store_long_lists();
    open_screen(_i == 1 ? "C" : "C.UTF-8", examples[_i]);
    for (int batch = 0; batch < BATCHES; batch++) {
        type(keep("%d", _i == ON_LONG_LISTS && batch % 2 ? 6 : 1 + batch % 8));
        type_batch(&seed);
        if (batch % 5 == 0)
            resize_screen(1 + (int)random_below(&seed, 80), 1 + (int)random_below(&seed, 20));
        for (int clicks = 0; clicks < 2; clicks++) /* above the key bar, where a click could quit */
            use_mouse(random_below(&seed, 3) ? KEYS_CLICK : KEYS_WHEEL_DOWN,
                      (int)random_below(&seed, 14), (int)random_below(&seed, 90));
        resize_screen(72 + (int)random_below(&seed, batch % 2 ? 20 : 150),
                      16 + (int)random_below(&seed, batch % 2 ? 10 : 50));
        go_back_to_rank();
    }
    type("+", "Enter", "Q");
    expect("(y/n)");
    type("n");
    ck_assert(has_quit());
}
END_TEST

SUITE(screen_random)
{
    use_screen_buffer(tests);
    tcase_add_loop_test(tests, no_run_of_keys_breaks_it, 0, (int)COUNT_OF(examples));
}
