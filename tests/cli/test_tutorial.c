/* Runs the tutorial's commands in order. Each line of a text block must be in the output of the
 * commands before it, however it is spaced. */

#include "tests/support/support.h"

static const char *squeezed(const char *text, size_t length)
{
    struct buffer out = {0};
    for (size_t i = 0; i < length; i++)
        if (text[i] != ' ' || (out.length && out.bytes[out.length - 1] != ' '))
            buffer_add(&out, text + i, 1);
    const char *kept = keep("%s", buffer_text(&out));
    buffer_free(&out);
    return kept;
}

/* Each block gets a shell of its own, so what earlier ones exported is said again. */
static const char *run_block(const char *exports, const char *block)
{
    struct outcome run = run_program(
        "sh", "-ec",
        keep("exec 2>&1; gpuplan() { '%s' \"$@\"; }\n%s%s", program_path(), exports, block));
    ck_assert_msg(run.status == 0, "%.300s failed: %.1000s", block, run.out);
    return squeezed(run.out, strlen(run.out));
}

static int check_lines(const char *block, const char *output)
{
    int count = 0;
    for (const char *line = block; *line; line += strcspn(line, "\n") + 1, count++)
        assert_contains(output, squeezed(line, strcspn(line, "\n")));
    return count;
}

START_TEST(the_tutorial_prints_what_it_says)
{
    const char *exports = "";
    const char *output = "";
    int checked = 0;
    for (const char *fence = strstr(read_file(project_path("docs/tutorial.md")), "```"); fence;) {
        const char *start = strchr(fence, '\n') + 1;
        const char *end = strstr(start, "```");
        ck_assert_ptr_nonnull(end);
        const char *block = keep("%.*s", (int)(end - start), start);
        if (text_starts_with(fence, "```text"))
            checked += check_lines(block, output);
        else if (text_starts_with(block, "export "))
            exports = block;
        else
            output = run_block(exports, block);
        fence = strstr(end + 3, "```");
    }
    ck_assert_int_ge(checked, 15);
    assert_contains(read_file("ledger.csv"), "coreweave");
}
END_TEST

SUITE(tutorial)
{
    tcase_add_test(tests, the_tutorial_prints_what_it_says);
}
