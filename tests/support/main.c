/* Run from the top of the repository. CK_RUN_SUITE=NAME picks one suite. */
#include "tests/support/suites.h"

int main(void)
{
    support_start();
    check_set_max_msg_size(65536);
    SRunner *runner = srunner_create(NULL);
#define ADD_SUITE(name) add_##name##_suite(runner);
    EACH_SUITE(ADD_SUITE)
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
