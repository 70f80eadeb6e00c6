#include "tests/tmux.h"

void add_screen_budget_suite(SRunner *runner)
{
    screen_suite_begin(runner, "screen_budget");
}
