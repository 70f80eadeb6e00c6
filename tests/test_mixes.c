#include "tests/suites.h"

void add_mixes_suite(SRunner *runner)
{
    suite_begin(runner, "mixes");
}
