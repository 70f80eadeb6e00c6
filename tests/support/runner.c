/* Runs the suites side by side, each in a process of its own, and adds up what they report.
 *
 *     run-tests [SUITE...]
 *
 * Start it from the top of the repository. With no names it runs every suite. TEST_JOBS says how
 * many run at once. */
#include "tests/support/runner.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/support.h"

enum { MAX_SUITES = 128, TEST_TIMEOUT_S = 180, MAX_MESSAGE_BYTES = 65536 };

static struct suite {
    const char *name;
    suite_filler *fill;
    bool is_chosen;
} suites[MAX_SUITES];
static int suite_count;

/* One for each suite, in memory that all the processes share. Check knows nothing of skipping, so
 * it counts a skipped test among those that ran and did not fail. */
struct tally {
    int ran;
    int failed;
    int skipped;
};
static struct tally *own_tally; /* of the suite that this process runs */

void runner_add_suite(const char *name, suite_filler *fill)
{
    if (suite_count == MAX_SUITES)
        abort();
    suites[suite_count++] = (struct suite){.name = name, .fill = fill};
}

void skip_without(const char *what)
{
    printf("SKIP %s: needs %s\n", tcase_name(), what);
    own_tally->skipped++;
    support_tear_down();
    exit(EXIT_SUCCESS);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static _Noreturn void run_suite(const struct suite *suite, struct tally *tally)
{
    double start_s = seconds_now();
    own_tally = tally;
    TCase *tests = tcase_create(suite->name);
    tcase_add_checked_fixture(tests, support_set_up, support_tear_down);
    tcase_set_timeout(tests, TEST_TIMEOUT_S);
    suite->fill(tests);
    Suite *holder = suite_create(suite->name);
    suite_add_tcase(holder, tests);
    SRunner *runner = srunner_create(holder);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run(runner, suite->name, suite->name, CK_SILENT);
    tally->ran = srunner_ntests_run(runner);
    tally->failed = srunner_ntests_failed(runner);
    if (tally->failed)
        srunner_print(runner, CK_NORMAL);
    printf("%-4s %-18s %4d tests %6.1f s\n", tally->failed ? "FAIL" : "ok", suite->name, tally->ran,
           seconds_now() - start_s);
    srunner_free(runner);
    exit(EXIT_SUCCESS);
}

static bool choose(const char *name)
{
    for (struct suite *suite = suites; suite < suites + suite_count; suite++)
        if (text_equal(suite->name, name))
            return suite->is_chosen = true;
    fprintf(stderr, "There is no suite named %s\n", name);
    return false;
}

/* Tests spend part of their time waiting for a terminal or a lock, so two share each core. */
static long count_jobs(void)
{
    const char *given = getenv("TEST_JOBS");
    long jobs = given ? strtol(given, NULL, 10) : 2 * sysconf(_SC_NPROCESSORS_ONLN);
    return jobs > 0 ? jobs : 1;
}

static void run_chosen(struct tally *tallies)
{
    long free_jobs = count_jobs();
    for (int i = 0; i < suite_count; i++) {
        if (!suites[i].is_chosen)
            continue;
        if (free_jobs)
            free_jobs--;
        else
            wait(NULL);
        if (fork() == 0)
            run_suite(&suites[i], &tallies[i]);
    }
    while (wait(NULL) > 0)
        continue;
}

/* A suite that ran nothing, or whose process died, is a failure. */
static bool report(const struct tally *tallies)
{
    int passed = 0;
    int failed = 0;
    int skipped = 0;
    for (int i = 0; i < suite_count; i++) {
        if (suites[i].is_chosen && !tallies[i].ran) {
            printf("FAIL %s reported no test\n", suites[i].name);
            failed++;
        }
        passed += tallies[i].ran - tallies[i].failed - tallies[i].skipped;
        failed += tallies[i].failed;
        skipped += tallies[i].skipped;
    }
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    return failed == 0;
}

int main(int count, char **words)
{
    for (int i = 0; i < suite_count; i++)
        suites[i].is_chosen = count == 1;
    for (int i = 1; i < count; i++)
        if (!choose(words[i]))
            return EXIT_FAILURE;
    struct tally *tallies = mmap(NULL, MAX_SUITES * sizeof *tallies, PROT_READ | PROT_WRITE,
                                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tallies == MAP_FAILED)
        abort();
    setvbuf(stdout, NULL, _IOLBF, 0);
    support_start();
    check_set_max_msg_size(MAX_MESSAGE_BYTES);
    run_chosen(tallies);
    return report(tallies) ? EXIT_SUCCESS : EXIT_FAILURE;
}
