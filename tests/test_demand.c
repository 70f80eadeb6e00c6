#include "tests/suites.h"

void add_demand_suite(SRunner *runner)
{
    suite_begin(runner, "demand");
}
