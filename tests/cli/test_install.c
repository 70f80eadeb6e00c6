/* What is shipped beside the program: help, the man page, completions, the schema, and the goals
 * that install them. */
#include <sys/stat.h>

#include "base/version.h"
#include "cli/commands.h"
#include "planner/plan/fields.h"
#include "scenarios/scenario_file.h"
#include "tests/support/tmux.h"

#define shell(...) run_program("sh", "-c", keep(__VA_ARGS__))

/* For programs that only `make deps-lint` installs. */
static void require(const char *program)
{
    if (shell("%s --version || false", program).status != 0)
        skip_without(program);
}

static void assert_parses(const struct command *command, const char *example)
{
    struct outcome split = shell("gpuplan() { printf '%%s\\n' \"$@\" >&2; }; %s", example);
    ck_assert_msg(split.status == 0, "%s: %s", example, split.err);
    char *text = strdup(split.err);
    char *words[32] = {text};
    int count = 1;
    for (char *word = strtok(text, "\n"); word; word = strtok(NULL, "\n"))
        words[count++] = word;
    struct arguments arguments;
    struct error err;
    ck_assert_msg(arguments_parse(commands, count, words, &arguments, &err), "%s: %s", example,
                  err.cause);
    ck_assert_msg(arguments.command == command, "%s is not of %s", example, command->name);
    arguments_free(&arguments);
    free(text);
}

START_TEST(every_command_has_examples_that_parse)
{
    for (const struct command *command = commands; command->name; command++) {
        struct outcome help =
            command->name[0] ? gpuplan(command->name, "--help") : gpuplan("--help");
        struct lines examples = {0};
        command_examples(command, &examples);
        ck_assert(help.status == 0 && examples.count > 0);
        for (size_t i = 0; i < examples.count; i++) {
            assert_contains(help.out, keep("\n  %s\n", examples.items[i]));
            assert_parses(command, examples.items[i]);
        }
        lines_free(&examples);
    }
    ck_assert_str_eq(gpuplan("--version").out, "gpuplan " GPUPLAN_VERSION "\n");
    ck_assert(!file_exists("store.db"));
}
END_TEST

START_TEST(man_page_has_every_command_flag_and_field)
{
    const char *page = shell("'%s' help man | sed 's/\\\\-/-/g'", program_path()).out;
    for (const struct command *command = commands + 1; command->name; command++)
        assert_contains(page, keep(".TP\n\\fBgpuplan %s", command->name));
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        assert_contains(page, keep("%s\\fR\n", flag_usage((enum flag)flag).text));
    for (size_t i = 0; i < field_count; i++)
        assert_contains(page, keep(".TP\n\\fB%s\\fR\n", fields[i].name));
    assert_contains(page, "\\fBw\\fR, \\c\n\\fBF2\\fR\nSave the plan.\n");
    assert_contains(page, "price=\\(aq2.10/GPU/hr\\(aq");
}
END_TEST

static const struct {
    const char *words;
    const char *reply; /* without the meanings */
} completions[] = {
    {"expo", "files 0 export "},
    {"rank fine", "files 0 finetune-70b "},
    {"rank my", "files 0 my plan "},
    {"--today 2027-01-01 rank --all fine", "files 0 finetune-70b "},
    {"rank chat-70b ''", "words "},
    {"rank --wh", "words --why "},
    {"export --wh", "words "},
    {"rank --format ''", "words csv json table "},
    {"rank --format=j", "words --format=json "},
    {"export x --layout ledg", "words ledger "},
    {"export x -o ''", "files 0 "},
    {"export x --output=a", "files 9 "},
    {"import a.csv b.csv ''", "files 0 "},
    {"actuals 'my plan' ''", "files 0 "},
    {"actuals ''", "words signed "},
    {"actuals --basis e", "words expense "},
    {"undo ''", "words "},
    {"plans unpack ''", "files 0 "},
    {"diff chat-70b lora", "files 0 lora-8b "},
    {"plans ren", "words rename "},
    {"plans delete ''", "words my plan signed "},
    {"plans save lora", "files 0 lora-8b "},
    {"prices --chip h100,gb3", "words h100,gb300 "},
    {"prices --provider core", "words coreweave "},
    {"rank x --set peak_r", "words peak_requests_per_s= "},
    {"rank x --set tune.precision=int", "words "},
    {"rank x --set chat.weights=int", "words chat.weights=int4 chat.weights=int8 "},
    {"rank x --set=accept=spot,mark", "words --set=accept=spot,marketplace "},
    {"import a.csv --set prepay_s", "words prepay_share= "},
    {"help sch", "words schema "},
    {"rank --no-such-flag fine", "files 0 finetune-70b "},
};

START_TEST(completion_follows_the_tables)
{
    ck_assert_int_eq(gpuplan("plans", "save", "lora-8b", "my plan").status, 0);
    ck_assert_int_eq(gpuplan("plans", "copy", "my plan", "my $(plan)").status, 0);
    ck_assert_int_eq(gpuplan("approve", "lora-8b", "--name", "signed").status, 0);
    for (size_t i = 0; i < COUNT_OF(completions); i++) {
        const char *reply = shell("'%s' __complete %s | cut -f1 | tr '\\n' ' '", program_path(),
                                  completions[i].words)
                                .out;
        ck_assert_msg(text_equal(reply, completions[i].reply), "%s gives: %s", completions[i].words,
                      reply);
    }
}
END_TEST

START_TEST(completion_makes_no_store_and_survives_a_bad_one)
{
    assert_contains(gpuplan("__complete", "rank", "").out, "\nchat-70b\t");
    ck_assert(!file_exists("store.db"));
    write_file("bad.db", "This is not a database, though it is long enough to be taken for one.");
    struct outcome run = gpuplan("__complete", "--db", "bad.db", "rank", "");
    assert_contains(run.out, "\nchat-70b\t");
    ck_assert_str_eq(run.err, "");
    ck_assert_int_eq(gpuplan("__complete").status, 0);
}
END_TEST

static void make_goal(const char *goal, const char *settings)
{
    struct outcome run = shell("unset MAKEFLAGS MAKELEVEL; make -C '%s' -o all %s "
                               "BUILD=\"$(dirname '%s')\" %s",
                               project_path("."), goal, program_path(), settings);
    ck_assert_msg(run.status == 0, "%s", run.err);
}

static const struct {
    const char *program;
    const char *flag;
    const char *setup;
} shells[] = {
    {"bash", "--norc", ". usr/share/bash-completion/completions/gpuplan"},
    {"zsh", "-f", "fpath+=(usr/share/zsh/site-functions); autoload compinit; compinit -uD"},
};

START_TEST(installed_completions_work_in_the_shell)
{
    require(shells[_i].program);
    make_goal("install", "PREFIX=\"$PWD/usr\"");
    ck_assert_int_eq(gpuplan("plans", "save", "lora-8b", "my plan").status, 0);
    write_file("ledger 1.csv", "");
    setenv("HISTFILE", "/dev/null", 1);
    tmux("new-session", "-d", "-x", "200", "-y", "24", shells[_i].program, shells[_i].flag);
    press(keep("PATH=$PWD/usr/bin:$PATH; %s; echo $((6 * 7)) ready", shells[_i].setup), "Enter");
    wait_for("42 ready");
    press("gpuplan expo\tmy\t--lay\tledg\t--set meth\tql\t--format=j\t--output=led\t");
    wait_for("gpuplan export my\\ plan --layout ledger --set method=qlora --format=json "
             "--output=ledger\\ 1.csv");
}
END_TEST

START_TEST(uninstall_leaves_only_what_is_not_ours)
{
    const char *settings = "DESTDIR=\"$PWD/a stage\" PREFIX=/.local";
    const char *store = "a stage/.local/share/gpuplan/gpuplan.db";
    ck_assert_int_eq(gpuplan("plans", "save", "lora-8b", "kept", "--db", store).status, 0);
    make_goal("install", settings);
    assert_contains(run_program("a stage/.local/bin/gpuplan", "plans", "--db", store).out, "kept");
    assert_contains(read_file("a stage/.local/share/man/man1/gpuplan.1"), ".TH GPUPLAN 1");
    ck_assert(file_exists("a stage/.local/share/doc/gpuplan/docs/scenario.schema.json"));
    make_goal("uninstall", settings);
    ck_assert_str_eq(shell("cd 'a stage/.local'; find . -ipath '*gpuplan*' ! -name '*.db?*' -o "
                           "-type f ! -path '*gpuplan*'")
                         .out,
                     "./share/gpuplan\n./share/gpuplan/gpuplan.db\n");
    struct stat folder;
    ck_assert(stat("a stage/.local/share/gpuplan", &folder) == 0 && !(folder.st_mode & 077));
}
END_TEST

START_TEST(committed_schema_is_current)
{
    ck_assert_msg(text_equal(gpuplan("help", "schema").out,
                             read_file(project_path("docs/scenario.schema.json"))),
                  "run `make docs`");
}
END_TEST

#define POOL "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}"
#define PLAN_WITH(more) "{'workloads': [" POOL "], " more "}"
#define WORKLOAD(members) "{'workloads': [{" members "}]}"
#define TRAINING "'kind': 'training', 'model': 'llama-3.1-8b', "

static const char *const sound_plans[] = {
    PLAN_WITH("'$schema': 'scenario.schema.json', 'start': '2027-03', 'limits': null"),
    PLAN_WITH("'assumptions': {'discount_rate': '8%', 'site': null}, 'accept': ['spot']"),
    PLAN_WITH("'holdings': [{'chip': 'h100', 'gpus': 8}]"),
    WORKLOAD(TRAINING "'tokens': '1.5B', 'seq_len': '4,096', 'flash_attention': true"),
};

static const char *const mistaken_plans[] = {
    "{}",
    WORKLOAD("'kind': 'train'"),
    WORKLOAD("'chip': 'h100', 'gpus': 8"),
    WORKLOAD("'kind': 'capacity', 'gpus': 8"),
    WORKLOAD("'kind': 'capacity', 'chip': 'h100', 'gpus': 8.5"),
    WORKLOAD("'kind': 'serving', 'model': 'llama-3.1-8b'"),
    WORKLOAD(TRAINING "'tokens': 'lots'"),
    WORKLOAD(TRAINING "'tokens': 20"),
    WORKLOAD(TRAINING "'tokens': '1B', 'ttft_ms': 500"),
    WORKLOAD(TRAINING "'tokens': '1B', 'precision': 'int4'"),
    PLAN_WITH("'horizon': 12"),
    PLAN_WITH("'start': '2027-13'"),
    PLAN_WITH("'discount_rate': 0.08"),
    PLAN_WITH("'assumptions': {'discount_rate': 8}"),
    PLAN_WITH("'only': {'purchase': ['lease']}"),
    PLAN_WITH("'promises': [{'provider': 'aws'}]"),
    PLAN_WITH("'$schema': 7"),
};

/* The validator is slow to start, so it gets all the plans in one run. */
START_TEST(schema_and_reader_agree)
{
    require("jsonschema");
    struct lines plans = {0};
    for (const struct embedded_file *example = example_files; example->name; example++)
        lines_add(&plans, "%s", example->text);
    for (size_t i = 0; i < COUNT_OF(sound_plans); i++)
        lines_add(&plans, "%s", sound_plans[i]);
    size_t sound_count = plans.count;
    for (size_t i = 0; i < COUNT_OF(mistaken_plans); i++)
        lines_add(&plans, "%s", mistaken_plans[i]);

    for (size_t i = 0; i < plans.count; i++)
        write_file(keep("%zu.json", i), json_of(plans.items[i]));
    const char *verdicts =
        shell("jsonschema --output pretty $(printf -- '-i %%s ' *.json) '%s' 2>&1",
              project_path("docs/scenario.schema.json"))
            .out;

    for (size_t i = 0; i < plans.count; i++) {
        bool is_sound = i < sound_count;
        const char *name = keep("%zu.json", i);
        ck_assert_msg(
            strstr(verdicts, keep("[%s]===(%s)", is_sound ? "SUCCESS" : "ValidationError", name)),
            "the schema is wrong on %s", plans.items[i]);
        struct outcome rank = gpuplan("rank", name, "--set", "trials=0");
        ck_assert_msg(rank.status == !is_sound, "the reader is wrong on %s: %s", plans.items[i],
                      rank.err);
    }
    lines_free(&plans);
}
END_TEST

START_TEST(schema_key_outlives_a_save)
{
    write_file("plan.json", json_of(sound_plans[0]));
    ck_assert_int_eq(gpuplan("plans", "save", "plan.json", "kept").status, 0);
    ck_assert_str_eq(text_at(parse_json(gpuplan("plans", "show", "kept").out), "$schema"),
                     "scenario.schema.json");
}
END_TEST

/* On a made-up Mac, whose Homebrew has every library but that SQLite's version is `sqlite`. */
static struct outcome check_on_a_mac(const char *sqlite)
{
    return shell("mkdir -p bin pc && for tool in sh sed id ls grep pkg-config; do "
                 "ln -sf \"$(command -v $tool)\" bin; done; "
                 "printf '#!/bin/sh\\necho %%s/brew\\n' \"$PWD\" > bin/brew; "
                 "printf '#!/bin/sh\\n' > bin/cc; chmod +x bin/brew bin/cc; "
                 "printf 'Name: s\\nDescription: s\\nVersion: %s\\n' > pc/sqlite3.pc; "
                 "CC=cc PKG_CONFIG_PATH=$PWD/pc PATH=$PWD/bin sh '%s' check build",
                 sqlite, project_path("tools/deps.sh"));
}

START_TEST(a_mac_needs_homebrews_own_ncurses_and_a_recent_sqlite)
{
    assert_contains(check_on_a_mac("3.36.0").err, "brew install ncurses sqlite\n");
    ck_assert_int_eq(shell("mkdir -p brew/opt/ncurses").status, 0);
    ck_assert_int_eq(check_on_a_mac("3.37.0").status, 0);
}
END_TEST

SUITE(install)
{
    tcase_add_test(tests, a_mac_needs_homebrews_own_ncurses_and_a_recent_sqlite);
    use_tmux(tests);
    tcase_add_test(tests, every_command_has_examples_that_parse);
    tcase_add_test(tests, man_page_has_every_command_flag_and_field);
    tcase_add_test(tests, completion_follows_the_tables);
    tcase_add_test(tests, completion_makes_no_store_and_survives_a_bad_one);
    tcase_add_loop_test(tests, installed_completions_work_in_the_shell, 0, COUNT_OF(shells));
    tcase_add_test(tests, uninstall_leaves_only_what_is_not_ours);
    tcase_add_test(tests, committed_schema_is_current);
    tcase_add_test(tests, schema_and_reader_agree);
    tcase_add_test(tests, schema_key_outlives_a_save);
}
