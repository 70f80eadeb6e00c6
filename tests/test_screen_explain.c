#include "tests/tmux.h"

void add_screen_explain_suite(SRunner *runner)
{
    screen_suite_begin(runner, "screen_explain");
}
