#include "tests/tmux.h"

void add_screen_plans_suite(SRunner *runner)
{
    screen_suite_begin(runner, "screen_plans");
}
