#include "tests/suites.h"

void add_holdings_suite(SRunner *runner)
{
    suite_begin(runner, "holdings");
}
