#include "tests/suites.h"

void add_services_suite(SRunner *runner)
{
    suite_begin(runner, "services");
}
