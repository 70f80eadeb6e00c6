/* Adding, copying and removing workloads, holdings and promises. */
#include <stdlib.h>
#include <string.h>

#include "scenarios/cases.h"
#include "tui/rank/view.h"
#include "tui/shell/edit_plan.h"

enum { STARTING_VALUES = 2 };

/* What can be added, with values that let it rank until the user changes them. */
struct starter {
    const char *name;
    const char *note;
    struct starter_question values[STARTING_VALUES];
};

static struct starter starter_of(enum workload_kind kind)
{
    static const struct starter holding = {"holding",
                                           "machines already reserved or bought",
                                           {{"chip", .answer = "h100"}, {"gpus", .answer = "8"}}};
    static const struct starter promise = {
        "promise",
        "spend already owed to a provider",
        {{"provider", .answer = "aws"}, {"usd", .answer = "100k"}}};
    if (!kind_is_work(kind))
        return kind == WORKLOAD_HOLDING ? holding : promise;
    const struct workload_type *type = &workload_types[kind];
    return (struct starter){
        workload_kind_names[kind], type->summary, {type->questions[0], type->questions[1]}};
}

static int group_of(const struct scenario *scenario, const struct workload *workload)
{
    if (workload->kind == WORKLOAD_HOLDING)
        return FIRST_HOLDING + (int)(workload - scenario->holdings.items);
    if (workload->kind == WORKLOAD_PROMISE)
        return FIRST_PROMISE + (int)(workload - scenario->promises.items);
    return (int)(workload - scenario->workloads);
}

/* `original` is one to copy, or NULL. */
static void add(struct screen *screen, enum workload_kind kind, const struct workload *original)
{
    struct scenario *copy = screen_copy_scenario(screen);
    struct workload *added =
        kind_is_work(kind) ? scenario_add_workload(copy, kind) : scenario_add_entry(copy, kind);
    struct error err;
    if (!added) {
        screen_say(screen, STYLE_ERROR, "The plan has no room for another %s.",
                   workload_kind_noun(kind).text);
        free(copy);
        return;
    }
    struct label name = label_printf("%.90s", added->name);
    if (original)
        *added = *original;
    text_copy(added->name, sizeof added->name, name.text);
    for (size_t i = 0; !original && i < STARTING_VALUES; i++)
        field_set(field_find(SECTION_WORKLOAD, starter_of(kind).values[i].field), copy, added,
                  starter_of(kind).values[i].answer, GIVEN_BY_EDIT, &err);
    struct plan_row row = {ROW_WORKLOAD, field_find(SECTION_WORKLOAD, "name"),
                           group_of(copy, added), 0};
    if (screen_commit(screen, copy, label_printf("adding %.80s", name.text))) {
        memset(rank_state(screen)->is_open, 0, sizeof rank_state(screen)->is_open);
        rank_state(screen)->is_open[row.group] = true;
        plan_form_go_to(screen, row);
    }
}

static bool add_of_kind(struct screen *screen, const char *name)
{
    for (enum workload_kind kind = 0; kind <= WORKLOAD_PROMISE; kind++) {
        if (text_equal(starter_of(kind).name, name)) {
            add(screen, kind, NULL);
            return true;
        }
    }
    screen_say(screen, STYLE_ERROR, "Pick one from the list, or press Esc.");
    return false;
}

void plan_form_add_workload(struct screen *screen)
{
    struct lines kinds = {0};
    for (enum workload_kind kind = 0; kind <= WORKLOAD_PROMISE; kind++)
        lines_add(&kinds, "%s\t%s", starter_of(kind).name, starter_of(kind).note);
    prompt_ask(screen, label_printf("Add:"), starter_of(0).name, add_of_kind);
    prompt_offer(screen, PICK_ONE, kinds);
}

static const struct workload *current_workload(struct screen *screen, const char *verb)
{
    const struct workload *workload =
        plan_form_workload(screen, plan_form_current_row(screen).group);
    if (!workload)
        screen_say(screen, STYLE_PLAIN, "Move to a workload to %s it.", verb);
    return workload;
}

void plan_form_copy_workload(struct screen *screen)
{
    const struct workload *workload = current_workload(screen, "copy");
    if (workload)
        add(screen, workload->kind, workload);
}

void plan_form_remove_workload(struct screen *screen)
{
    const struct workload *workload = current_workload(screen, "remove");
    if (!workload)
        return;
    if (kind_is_work(workload->kind) && screen->result->plan.scenario.workload_count == 1) {
        screen_say(screen, STYLE_ERROR,
                   "A plan needs a workload. Add another before you remove this one.");
        return;
    }
    struct scenario *copy = screen_copy_scenario(screen);
    struct workload *gone = screen_workload_in(screen, copy, workload);
    struct entries *entries =
        workload->kind == WORKLOAD_HOLDING ? &copy->holdings : &copy->promises;
    struct workload *last = kind_is_work(workload->kind) ? &copy->workloads[--copy->workload_count]
                                                         : &entries->items[--entries->count];
    struct label name = label_printf("%.*s", (int)text_fit(workload->name, 20), workload->name);
    cases_rename(copy, workload->name, NULL);
    memmove(gone, gone + 1, (size_t)(last - gone) * sizeof *gone);
    if (!screen_commit(screen, copy, label_printf("removing %.80s", name.text)))
        return;
    struct error_text effect = screen->message;
    screen_say(screen, STYLE_PLAIN, "Removed %s; u undoes that. %s", name.text, effect.text);
}

void plan_form_toggle_cases(struct screen *screen)
{
    const struct scenario *own = &screen->result->plan.scenario;
    struct scenario *copy = screen_copy_scenario(screen);
    struct error err;
    copy->case_count = 0;
    if (own->case_count || cases_add_low_and_high(copy, own, &err)) {
        screen_commit(screen, copy,
                      label_printf(own->case_count ? "removing the cases" : "adding two cases"));
        return;
    }
    screen_fail(screen, &err);
    free(copy);
}
