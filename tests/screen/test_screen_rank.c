/* Whole tasks on the Rank view. */
#include <math.h>

#include "tests/support/screen.h"

static const char *best_total(const char *example, const char *assignment)
{
    const cJSON *json =
        parse_json(gpuplan("rank", example, "--format", "json", "--set", assignment).out);
    return keep("%s", money_cents_compact(
                          llround(100 * number_at(cJSON_GetObjectItem(json, "options")->child,
                                                  "total_usd")))
                          .text);
}

START_TEST(more_traffic_makes_owning_win_and_undo_takes_it_back)
{
    open_screen("C.UTF-8", "chat-70b --set horizon_months=36 --set peak_requests_per_s=1");
    expect("Nothing to sign now");
    type("/", "peak req", "Enter", "400", "Enter");
    expect_both("New winner, was ", ", owned ");
    type("u");
    expect_both("Undid Peak: 400", "Nothing to sign now");
    expect_no("service*");
    type("U");
    expect_both("Redid Peak: 400", ", owned ");
    type("U");
    expect("nothing to redo");
}
END_TEST

START_TEST(an_edit_says_what_moved_and_trials_follow)
{
    open_screen("C.UTF-8", "chat-70b");
    resize_screen(200, 60);
    type("Down", "Enter", "12", "Enter");
    const char *screen = expect(keep("%s to %s (-", best_total("chat-70b", "horizon_months=24"),
                                     best_total("chat-70b", "horizon_months=12")));
    assert_contains(screen, "Moved");
    expect_both("Four times in five", "80% range");
}
END_TEST

START_TEST(workloads_are_added_copied_and_removed)
{
    open_screen("C.UTF-8", "chat-70b");
    resize_screen(120, 50);
    type("+", "cap", "Enter", "Down", "Enter", "b20", "Enter");
    expect("◂b200▸");
    type("c");
    expect("capacity-2");
    type("d");
    expect("Removed capacity-2");
    type("+", "hold", "Enter");
    expect("held");
    type("u", "u");
    expect_both("Undid removing", "capacity-2");
}
END_TEST

START_TEST(every_kind_of_work_can_be_added_swept_and_made_a_new_plan)
{
    for (int kind = 0; kind < WORKLOAD_KIND_COUNT; kind++) {
        const char *name = workload_kind_names[kind];
        open_screen("C.UTF-8", "lora-8b");
        type("+", name, "Enter");
        expect_both(keep(" %s│", name), "The best ");
        type("8", "+", "n", name, "Enter", "Enter", "Enter", "Enter", name, "Enter");
        expect_both(keep("Saved %s in Plans.", name), "The best ");
        type("4", "s");
        expect(keep("Sweep which field? %s.%s", name, workload_types[kind].amount_field));
    }
}
END_TEST

START_TEST(the_arrows_step_a_month_a_number_and_a_blank)
{
    write_file("plan.json",
               json_of("{'start': '2027-12', 'workloads': [{'kind': 'training', "
                       "'model': 'llama-3.1-8b', 'tokens': '2B', 'deadline_days': 9}]}"));
    open_screen("C.UTF-8", "plan.json");
    type("Right");
    expect("◂2028-01▸");
    type("Down");
    expect("◂1▸");
    type("Right");
    expect("◂2▸");
    type("/", "tokens", "Enter", "Escape", "Left");
    expect("◂1.5B▸");
}
END_TEST

START_TEST(a_list_field_is_ticked_from_a_picker)
{
    open_screen("C.UTF-8", "chat-70b");
    type("/", "providers", "Enter", "azu", "Tab");
    expect("[x] azure");
    type("gcp", "Enter");
    const char *screen = expect("azure,gcp");
    assert_contains(screen, best_total("chat-70b", "providers=azure,gcp"));
    type("DC");
    expect(best_total("chat-70b", "providers="));
}
END_TEST

START_TEST(the_ranking_filters_sorts_and_finds)
{
    open_screen("C.UTF-8", "chat-70b");
    type("Tab", "f", "azure h100", "Enter");
    assert_lacks(expect("with 'azure h100'"), " lambda ");
    type("Escape");
    expect_no("Esc clears");
    type("s", "gpus", "Enter");
    expect("GPUs▲");
    type("s", "Enter");
    expect("GPUs▼");
    type("/", "own gb300", "Enter");
    expect("gb300-nvl72, priced");
    type("x", "f", "zzz");
    expect("Nothing matches");
}
END_TEST

START_TEST(accepting_a_need_moves_its_option_up)
{
    open_screen("C.UTF-8", "chat-70b");
    type("Tab", "/", "own b200", "Enter", "y");
    expect_both("New winner", best_total("chat-70b", "accept=short-ownership"));
}
END_TEST

START_TEST(a_plan_with_no_option_says_what_to_relax)
{
    open_screen("C.UTF-8", "chat-70b --set budget_usd=1M");
    expect_both("makes the change", best_total("chat-70b", "horizon_months=24"));
    type("Tab", "Enter");
    expect_both("Provider", best_total("chat-70b", "horizon_months=24"));
}
END_TEST

START_TEST(wide_names_keep_the_frame_straight)
{
    open_screen("C.UTF-8",
                "chat-70b --set name=東京の計画東京の計画東京の計画 --set chat.name=对话服务");
    const char *screen = expect("对话服务");
    for (const char *line = strstr(screen, "│"); line; line = strstr(strchr(line, '\n'), "│")) {
        const char *end = strstr(line + 1, "│");
        ck_assert_int_eq(text_width(keep("%.*s", (int)(end - line), line)), 25);
    }
}
END_TEST

SUITE(screen_rank)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, more_traffic_makes_owning_win_and_undo_takes_it_back);
    tcase_add_test(tests, an_edit_says_what_moved_and_trials_follow);
    tcase_add_test(tests, workloads_are_added_copied_and_removed);
    tcase_add_test(tests, every_kind_of_work_can_be_added_swept_and_made_a_new_plan);
    tcase_add_test(tests, the_arrows_step_a_month_a_number_and_a_blank);
    tcase_add_test(tests, a_list_field_is_ticked_from_a_picker);
    tcase_add_test(tests, the_ranking_filters_sorts_and_finds);
    tcase_add_test(tests, accepting_a_need_moves_its_option_up);
    tcase_add_test(tests, a_plan_with_no_option_says_what_to_relax);
    tcase_add_test(tests, wide_names_keep_the_frame_straight);
}
