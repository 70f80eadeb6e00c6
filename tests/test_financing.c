#include "tests/suites.h"

void add_financing_suite(SRunner *runner)
{
    suite_begin(runner, "financing");
}
