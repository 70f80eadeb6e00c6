#include "tests/suites.h"

void add_deciding_suite(SRunner *runner)
{
    suite_begin(runner, "deciding");
}
