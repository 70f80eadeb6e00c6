/* Whole tasks on the Rank view. */
#include <math.h>

#include "tests/support/tmux.h"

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
    start_planner("C.UTF-8", "chat-70b --set horizon_months=36 --set peak_requests_per_s=1");
    wait_for(" Rent ");
    press("/", "peak req", "Enter", "400", "Enter");
    wait_for_both("New winner, was ", " Buy ");
    press("u");
    wait_for_both("Undid Peak: 400", " Rent ");
    wait_until_gone("service*");
    press("U");
    wait_for_both("Redid Peak: 400", " Buy ");
    press("U");
    wait_for("nothing to redo");
}
END_TEST

START_TEST(an_edit_says_what_moved_and_trials_follow)
{
    start_planner("C.UTF-8", "chat-70b");
    resize_planner(200, 60);
    press("Down", "Enter", "12", "Enter");
    const char *screen =
        wait_for(keep("%s to %s (-50%%)", best_total("chat-70b", "horizon_months=24"),
                      best_total("chat-70b", "horizon_months=12")));
    assert_contains(screen, "Moved");
    wait_for_both("Four times in five", "80% range");
}
END_TEST

START_TEST(workloads_are_added_copied_and_removed)
{
    start_planner("C.UTF-8", "chat-70b");
    resize_planner(120, 50);
    press("+", "cap", "Enter", "Down", "Enter", "b20", "Enter");
    wait_for("◂b200▸");
    press("c");
    wait_for("capacity-2");
    press("d");
    wait_for("Removed capacity-2");
    press("+", "hold", "Enter");
    wait_for("held");
    press("u", "u");
    wait_for_both("Undid removing", "capacity-2");
}
END_TEST

START_TEST(a_list_field_is_ticked_from_a_picker)
{
    start_planner("C.UTF-8", "chat-70b");
    press("/", "providers", "Enter", "azu", "Tab");
    wait_for("[x] azure");
    press("gcp", "Enter");
    const char *screen = wait_for("azure,gcp");
    assert_contains(screen, best_total("chat-70b", "providers=azure,gcp"));
    press("DC");
    wait_for(best_total("chat-70b", "providers="));
}
END_TEST

START_TEST(the_ranking_filters_sorts_and_finds)
{
    start_planner("C.UTF-8", "chat-70b");
    press("Tab", "f", "azure h100", "Enter");
    assert_lacks(wait_for("with 'azure h100'"), " lambda ");
    press("Escape");
    wait_until_gone("Esc clears");
    press("s", "gpus", "Enter");
    wait_for("GPUs▲");
    press("s", "Enter");
    wait_for("GPUs▼");
    press("/", "own gb300", "Enter");
    wait_for("gb300-nvl72, priced");
    press("x", "f", "zzz");
    wait_for("Nothing matches");
}
END_TEST

START_TEST(accepting_a_need_moves_its_option_up)
{
    start_planner("C.UTF-8", "chat-70b");
    press("Tab", "/", "own b200", "Enter", "y");
    wait_for_both("New winner", best_total("chat-70b", "accept=short-ownership"));
}
END_TEST

START_TEST(a_plan_with_no_option_says_what_to_relax)
{
    start_planner("C.UTF-8", "chat-70b --set budget_usd=1M");
    wait_for_both("makes the change", "Budget  $3.3M   $3.22M");
    press("Tab", "Enter");
    wait_for("Rent 23 B200");
}
END_TEST

START_TEST(the_mouse_steps_sorts_opens_and_scrolls)
{
    start_planner("C.UTF-8", "chat-70b");
    click_on("Horizon");
    click_on("▸ months");
    wait_for("◂25▸");
    click_on("crusoe");
    wait_for("Space Mark");
    click_on("GPUs");
    wait_for("GPUs▲");
    click_on("? Help");
    wait_for("Lines 1 to");
    send_mouse(65, 10, 10);
    wait_for("Lines 4 to");
    click_on("1 Rank");
    press("+");
    click_on("promise");
    wait_for("promised");
}
END_TEST

START_TEST(wide_names_keep_the_frame_straight)
{
    start_planner("C.UTF-8",
                  "chat-70b --set name=東京の計画東京の計画東京の計画 --set chat.name=对话服务");
    const char *screen = wait_for("对话服务");
    for (const char *line = strstr(screen, "│"); line; line = strstr(strchr(line, '\n'), "│")) {
        const char *end = strstr(line + 1, "│");
        ck_assert_int_eq(text_width(keep("%.*s", (int)(end - line), line)), 25);
    }
}
END_TEST

START_TEST(no_color_turns_colours_off)
{
    start_planner("C.UTF-8", "chat-70b");
    wait_for("q Quit");
    assert_contains(tmux("capture-pane", "-p", "-e").out, "[38;5;");
    stop_planner();
    start_planner("C.UTF-8 NO_COLOR=1", "chat-70b");
    wait_for("q Quit");
    assert_lacks(tmux("capture-pane", "-p", "-e").out, "[38;5;");
}
END_TEST

SUITE(screen_rank)
{
    use_tmux(tests);
    tcase_add_test(tests, more_traffic_makes_owning_win_and_undo_takes_it_back);
    tcase_add_test(tests, an_edit_says_what_moved_and_trials_follow);
    tcase_add_test(tests, workloads_are_added_copied_and_removed);
    tcase_add_test(tests, a_list_field_is_ticked_from_a_picker);
    tcase_add_test(tests, the_ranking_filters_sorts_and_finds);
    tcase_add_test(tests, accepting_a_need_moves_its_option_up);
    tcase_add_test(tests, a_plan_with_no_option_says_what_to_relax);
    tcase_add_test(tests, the_mouse_steps_sorts_opens_and_scrolls);
    tcase_add_test(tests, wide_names_keep_the_frame_straight);
    tcase_add_test(tests, no_color_turns_colours_off);
}
