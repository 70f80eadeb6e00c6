#include "tests/suites.h"

void add_traces_suite(SRunner *runner)
{
    suite_begin(runner, "traces");
}
