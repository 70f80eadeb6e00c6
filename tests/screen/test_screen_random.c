/* Seeded random keys, clicks and resizes. Under `make sanitize` any fault or leak ends the planner
 * with a failure. */
#include <poll.h>
#include <string.h>

#include "tests/support/stores.h"
#include "tests/support/tmux.h"

enum { BATCHES = 30, BATCH_KEYS = 36 };

static const char *const examples[] = {"chat-70b", "lora-8b", "serve-deepseek --set budget_usd=10M",
                                       "many.json", "finetune-70b"};
enum { ON_LONG_LISTS = 4 };

/* So many workloads that each ranking follows its edit. */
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

static void press_batch(uint64_t *seed)
{
    enum { LEAD = 6 };
    const char *words[LEAD + BATCH_KEYS + 1] = {"tmux",        "-u",        "-S",
                                                "tmux.socket", "send-keys", "--"};
    for (int i = 0; i < BATCH_KEYS; i++)
        words[LEAD + i] = random_key(seed);
    ck_assert_int_eq(run_words(words).status, 0);
}

static bool comes_soon(const char *text)
{
    enum { LOOKS = 100, PAUSE_MS = 30 };
    for (int look = 0; look < LOOKS; look++) {
        if (strstr(tmux("capture-pane", "-p").out, text))
            return true;
        poll(NULL, 0, PAUSE_MS);
    }
    return false;
}

/* Leaves any question, and waits until every key so far has been taken. A chore that ends just then
 * replaces the message, so it tries again. */
static void catch_up(void)
{
    enum { TRIES = 20 };
    for (int tries = 0; tries < TRIES; tries++) {
        press("F9", "Escape", "Escape", "Escape", "Escape", "F9", "1", "M", "M");
        if (!comes_soon("The mouse works"))
            continue;
        press("F9");
        if (comes_soon("That key does nothing"))
            return;
    }
    wait_for("That key does nothing");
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
    start_planner(_i == 1 ? "C" : "C.UTF-8", examples[_i]);
    for (int batch = 0; batch < BATCHES; batch++) {
        press(keep("%d", _i == ON_LONG_LISTS && batch % 2 ? 6 : 1 + batch % 8));
        if (_i == ON_LONG_LISTS) /* for the list, so that some keys find it there */
            poll(NULL, 0, 300);
        press_batch(&seed);
        if (batch % 5 == 0)
            resize_planner(1 + (int)random_below(&seed, 80), 1 + (int)random_below(&seed, 20));
        for (int click = 0; click < 2; click++) /* above the key bar, where a click could quit */
            send_mouse(random_below(&seed, 3) ? 0 : 65, (int)random_below(&seed, 14),
                       (int)random_below(&seed, 90));
        resize_planner(72 + (int)random_below(&seed, batch % 2 ? 20 : 150),
                       16 + (int)random_below(&seed, batch % 2 ? 10 : 50));
        catch_up();
    }
    press("+", "Enter", "Q");
    wait_for("(y/n)");
    press("n");
    wait_for("ended 0");
}
END_TEST

SUITE(screen_random)
{
    use_tmux(tests);
    tcase_set_timeout(tests, 900);
    tcase_add_loop_test(tests, no_run_of_keys_breaks_it, 0, (int)COUNT_OF(examples));
}
