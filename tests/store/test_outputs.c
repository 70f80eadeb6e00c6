/* Who can read the files that gpuplan writes, and which files it will replace. */
#include <signal.h>
#include <sys/stat.h>

#include "app/plans/export.h"
#include "base/io/file.h"
#include "tests/support/stores.h"
#include "tests/support/support.h"

static const struct {
    const char *path;
    const char *words[3];
} writers[] = {
    {"a.csv", {"export", "lora-8b", "--all"}},       {"a.xlsx", {"export", "lora-8b", "--all"}},
    {"a.html", {"export", "lora-8b", "--all"}},      {"a.md", {"export", "lora-8b", "--all"}},
    {"a.gpuplan", {"plans", "pack", "lora-8b"}},     {"a.csv", {"template", "quotes", "--replace"}},
    {"a.xlsx", {"template", "quotes", "--replace"}},
};

START_TEST(a_file_is_private_when_it_is_new_and_when_it_replaces_one)
{
    const char *path = writers[_i].path;
    const char *const *words = writers[_i].words;
    umask(0);
    for (int pass = 0; pass < 2; pass++) {
        struct outcome run = gpuplan(words[0], words[1], words[2], "-o", path);
        ck_assert_msg(run.status == 0, "%s", run.err);
        ck_assert_int_eq(mode_of(path), 0600);
        ck_assert_int_eq(chmod(path, 0666), 0);
    }
    ck_assert_uint_eq(count_files("a.*"), 1);
}
END_TEST

static int die_while_writing(const char *const *words)
{
    struct output output;
    struct error err;
    struct stat status;
    umask(0);
    if (output_open(&output, words[0], &err) && fstat(fileno(output.stream), &status) == 0 &&
        (status.st_mode & 0777) == 0600 && fputs("half", output.stream) >= 0 &&
        fflush(output.stream) == 0)
        raise(SIGKILL);
    return 1;
}

START_TEST(a_file_is_private_from_its_first_byte_and_a_kill_leaves_only_the_old_one)
{
    write_file("a.csv", "old");
    ck_assert_int_eq(run_in_child(die_while_writing, (const char *const[]){"a.csv", NULL}).status,
                     128 + SIGKILL);
    ck_assert_str_eq(read_file("a.csv"), "old");
#ifdef __linux__
    ck_assert_uint_eq(count_files("a.*"), 1);
#endif
}
END_TEST

START_TEST(a_template_replaces_a_file_only_when_told_to)
{
    write_file("reply.csv", "filled in");
    struct outcome run = gpuplan("template", "quotes", "-o", "reply.csv");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "--replace");
    ck_assert_str_eq(read_file("reply.csv"), "filled in");
    ck_assert_int_eq(gpuplan("template", "quotes", "-o", "reply.csv", "--replace").status, 0);
    ck_assert_str_eq(read_file("reply.csv"), gpuplan("template", "quotes").out);
}
END_TEST

START_TEST(an_export_replaces_any_export_but_no_sheet_to_fill_in)
{
    ck_assert_int_eq(gpuplan("approve", "lora-8b", "--name", "fy27").status, 0);
    for (const struct export_layout *layout = export_layouts; layout->name; layout++)
        for (int pass = 0; pass < 3; pass++) {
            struct outcome run =
                gpuplan("export", pass ? "fy27" : "lora-8b", "--layout", layout->name, "--csv",
                        pass ? "excel-europe" : "excel", "-o", keep("a%s", layout->extension));
            ck_assert_msg(run.status == 0, "%s: %s", layout->name, run.err);
        }
    for (int i = 0; i < 2; i++) {
        const char *path = i ? "reply.xlsx" : "reply.csv";
        ck_assert_int_eq(gpuplan("template", "quotes", "-o", path).status, 0);
        uint64_t before = hash_of_bytes(path);
        assert_contains(gpuplan("export", "fy27", "-o", path).err, "is no export");
        ck_assert_uint_eq(hash_of_bytes(path), before);
        ck_assert_int_eq(gpuplan("export", "fy27", "-o", path, "--replace").status, 0);
        ck_assert_uint_ne(hash_of_bytes(path), before);
    }
}
END_TEST

SUITE(outputs)
{
    tcase_add_test(tests, an_export_replaces_any_export_but_no_sheet_to_fill_in);
    tcase_add_loop_test(tests, a_file_is_private_when_it_is_new_and_when_it_replaces_one, 0,
                        COUNT_OF(writers));
    tcase_add_test(tests, a_file_is_private_from_its_first_byte_and_a_kill_leaves_only_the_old_one);
    tcase_add_test(tests, a_template_replaces_a_file_only_when_told_to);
}
