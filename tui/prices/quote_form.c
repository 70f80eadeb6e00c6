/* The form that a quote is typed into. What is typed stays until it is saved or cleared. */
#include <stdlib.h>
#include <string.h>

#include "app/plans/autosave.h"
#include "report/describe/describe.h"
#include "report/describe/offer_terms.h"
#include "report/ranking/offer_rank.h"
#include "tui/prices/view.h"
#include "tui/shell/save.h"
#include "tui/widgets/choices.h"
#include "tui/widgets/form.h"

/* The common fields come first, then these two, then the rest. */
enum { ROW_SAVE = DRAFT_COMMON, ROW_FOLD, ACTION_ROWS = 2 };

enum { BEST_ROWS = 5 };

struct typed_quote {
    struct quote_draft draft;
    struct form form;
};

struct quote_form {
    struct typed_quote fresh;
    struct typed_quote based; /* a change or a copy */
    struct typed_quote *open; /* one of those two */
    long catalog_version;     /* that it was last read with */
    int saved_id;             /* of the quote that was last saved */
    bool is_unfolded;
    bool is_guided; /* each answer leads to the next question, until the quote can be read */
};

static const struct view form_view;

static struct quote_form *form_of(struct screen *screen)
{
    struct prices_state *state = prices_state(screen);
    if (!state->form) {
        state->form = alloc_zeroed(1, sizeof *state->form);
        quote_draft_start(&state->form->fresh.draft, screen->app, DRAFT_NEW, NULL);
        autosave_recall_quote(screen->app, &state->form->fresh.draft);
    }
    return state->form;
}

void quote_form_free(struct quote_form *form)
{
    if (!form)
        return;
    quote_draft_free(&form->fresh.draft);
    quote_draft_free(&form->based.draft);
    form_free(&form->fresh.form);
    form_free(&form->based.form);
    free(form);
}

static void keep(struct screen *screen)
{
    struct error err;
    if (!autosave_quote(screen->app, &form_of(screen)->open->draft, &err))
        save_warn_of_autosave(screen, &err);
}

/* A change to what is typed. It holds the texts that the quote does not have now, so undoing and
 * redoing are the same swap. The draft owns the texts. */
struct typing {
    struct edit edit;
    const char *typed[DRAFT_FIELDS];
};

static enum edit_outcome swap_typed(struct screen *screen, struct edit *base, bool is_undo)
{
    struct typing *edit = (struct typing *)base;
    struct quote_draft *draft = &form_of(screen)->open->draft;
    (void)is_undo;
    for (int f = 0; f < DRAFT_FIELDS; f++) {
        const char *other = draft->typed[f];
        draft->typed[f] = edit->typed[f];
        edit->typed[f] = other;
    }
    quote_draft_read(draft, screen->app);
    keep(screen);
    return EDIT_APPLIED;
}

/* Call it before the change. */
static void note_typing(struct typed_quote *quote, struct label what)
{
    struct typing *edit = alloc_zeroed(1, sizeof *edit);
    edit->edit = (struct edit){what, swap_typed};
    memcpy(edit->typed, quote->draft.typed, sizeof edit->typed);
    undo_push(&quote->form.typing, &edit->edit);
}

static void set_field(struct screen *screen, int field, const char *text)
{
    struct typed_quote *quote = form_of(screen)->open;
    if (!text_equal(text, quote->draft.typed[field]))
        note_typing(quote, label_printf("the change to %s", draft_fields[field].label));
    quote_draft_set(&quote->draft, screen->app, field, text);
    keep(screen);
}

static void drop_typed(struct screen *screen)
{
    struct typed_quote *quote = form_of(screen)->open;
    if (quote_draft_is_touched(&quote->draft))
        note_typing(quote, label_printf("starting again"));
    quote_draft_revert(&quote->draft, screen->app);
    keep(screen);
}

/* -1 for an action. */
static int field_at(int row)
{
    if (row == ROW_SAVE || row == ROW_FOLD)
        return -1;
    return row < ROW_SAVE ? row : row - ACTION_ROWS;
}

static int row_count(const struct quote_form *form)
{
    return (form->is_unfolded ? DRAFT_FIELDS : DRAFT_COMMON) + ACTION_ROWS;
}

static void go_to_fault(struct quote_form *form)
{
    int field = form->open->draft.faulty_field;
    form->is_unfolded |= field >= DRAFT_COMMON;
    if (field >= 0)
        form->open->form.position.cursor = field < DRAFT_COMMON ? field : field + ACTION_ROWS;
}

static void draw_reading(struct screen *screen, const struct quote_draft *draft, struct area area)
{
    struct lines lines = {0};
    area_cut_right(&area, 1);
    struct area foot = area_cut_bottom(&area, BEST_ROWS);
    if (screen->result->ranking.options.count) {
        struct buffer best = {0};
        describe_recommendation(&screen->result->ranking, &best);
        paint_heading(&foot, "The option to beat");
        paint_paragraph(&foot, STYLE_PLAIN, "", buffer_text(&best));
        buffer_free(&best);
    }
    paint_heading(&area, "How it is read");
    if (draft->fault) {
        paint_paragraph(&area, draft->is_unfinished ? STYLE_PLAIN : STYLE_ERROR, "", draft->fault);
        return;
    }
    for (size_t i = 0; i < draft->batch.notes.count; i++)
        paint_paragraph(&area, STYLE_CAUTION, "! ", draft->batch.notes.items[i]);
    terms_to_lines(&draft->batch.offers.items[0].offer, "", area.width, &lines);
    lines_add(&lines, " ");
    lines_add(&lines, " s saves it and ranks it.");
    widget_scroll(screen, area, &lines);
}

static void draw(struct screen *screen, struct area area)
{
    struct quote_form *form = form_of(screen);
    if (form->catalog_version != screen->catalog_version)
        quote_draft_read(&form->open->draft, screen->app);
    form->catalog_version = screen->catalog_version;
    const struct quote_draft *draft = &form->open->draft;
    struct form *rows = &form->open->form;
    form_begin(rows);
    for (int row = 0; row < row_count(form); row++) {
        int f = field_at(row);
        const char *fold = form->is_unfolded ? " - Fewer terms" : " + More terms";
        if (f < 0)
            form_add(rows,
                     (struct form_row){FORM_ACTION, row == ROW_SAVE ? " Save and rank" : fold});
        else
            form_add(rows, (struct form_row){FORM_FIELD, draft_fields[f].label, draft->typed[f],
                                             f == draft->faulty_field && !draft->is_unfinished});
    }
    struct label title = draft->kind == DRAFT_CHANGE ? label_printf("Quote %d", draft->base.id)
                                                     : label_printf("New quote");
    form_draw(screen, rows, form_cut_box(&area), title.text, &form_view);
    draw_reading(screen, draft, area);
    if (field_at(form->open->form.position.cursor) >= 0)
        screen_hint(screen, draft_help(field_at(form->open->form.position.cursor)));
    else if (form->open->form.position.cursor == ROW_FOLD)
        screen_hint(screen, "Currency, discount, credits, fees, ramps, dates, SLA and more");
}

static struct lines choices_of_instances(const struct catalog *catalog,
                                         const struct quote_draft *draft)
{
    struct lines choices = {0};
    for (size_t i = 0; i < catalog->instances.count; i++) {
        const struct instance *known = &catalog->instances.items[i];
        const char *provider = draft->typed[DRAFT_PROVIDER];
        if (!provider[0] || text_same_name(provider, known->provider))
            lines_add_once(&choices, "%s\t%dx %s", known->instance, known->chips, known->chip);
    }
    return choices;
}

static void offer_choices(struct screen *screen, int field)
{
    static const char *const lengths[] = {"none\ton-demand", "6 months", "1 year", "2 years",
                                          "3 years",         "5 years",  NULL};
    const struct catalog *catalog = &screen->app->catalog;
    const struct column *column = record_column(&offer_record, draft_fields[field].heading);
    if (field == DRAFT_PROVIDER)
        prompt_offer(screen, PICK_HINT, choices_of_providers(catalog));
    else if (field == DRAFT_CHIP)
        prompt_offer(screen, PICK_ONE, choices_of_chips(catalog));
    else if (field == DRAFT_INSTANCE)
        prompt_offer(screen, PICK_HINT,
                     choices_of_instances(catalog, &form_of(screen)->open->draft));
    else if (field == DRAFT_REGION)
        prompt_offer(screen, PICK_HINT, choices_of_regions(catalog));
    else if (field == DRAFT_TERM)
        prompt_offer(screen, PICK_HINT, choices_of_names(lengths));
    else if (field == DRAFT_UNIT)
        prompt_offer(screen, PICK_ONE, choices_of_names(price_unit_choices));
    else if (column && column->choices)
        prompt_offer(screen, PICK_ONE, choices_of_names(column->choices));
}

static void ask(struct screen *screen);

static void stop_guiding(struct screen *screen)
{
    form_of(screen)->is_guided = false;
}

static bool take_text(struct screen *screen, const char *text)
{
    struct quote_form *form = form_of(screen);
    struct quote_draft *draft = &form->open->draft;
    int field = field_at(form->open->form.position.cursor);
    set_field(screen, field, text);
    /* A price may be wrong only for its unit, which comes next. */
    bool awaits_unit = field == DRAFT_PRICE && form->is_guided && strpbrk(text, "0123456789");
    if (draft->faulty_field == field && draft->typed[field][0] && !awaits_unit) {
        screen_say(screen, STYLE_ERROR, "%s.", draft->fault);
        return false;
    }
    form->open->form.position.cursor =
        int_min(form->open->form.position.cursor + 1, row_count(form) - 1);
    if (!form->is_guided || field >= DRAFT_UNIT) {
        form->is_guided &=
            !draft->is_unfinished && draft->faulty_field >= 0 && draft->faulty_field != field;
        if (!draft->is_unfinished)
            go_to_fault(form);
    }
    if (form->is_guided)
        ask(screen);
    return true;
}

static void ask(struct screen *screen)
{
    struct quote_form *form = form_of(screen);
    int field = field_at(form->open->form.position.cursor);
    prompt_ask(screen, label_printf("%s:", draft_fields[field].label),
               form->open->draft.typed[field], take_text);
    screen->prompt.cancelled = stop_guiding;
    offer_choices(screen, field);
}

static const struct option *saved_option(struct screen *screen)
{
    return offer_rank_option(
        &screen->result->ranking,
        &(struct offer){.origin = ORIGIN_QUOTE, .id = form_of(screen)->saved_id});
}

static void say_rank(struct screen *screen)
{
    const struct option *option = saved_option(screen);
    int id = form_of(screen)->saved_id;
    if (!option)
        screen_say(screen, STYLE_CAUTION, "Saved quote %d, but it is not in this plan's ranking.",
                   id);
    else
        screen_say(screen, STYLE_GOOD, "Saved quote %d: it ranks %d%s.%s", id, option->rank,
                   offer_rank_share(&screen->result->plan, option,
                                    &(struct offer){.origin = ORIGIN_QUOTE, .id = id})
                       .text,
                   screen_is_marked(screen, option) ? " It is marked, and 3 compares." : "");
}

/* Marks on options that have left the ranking may have been in the way until now. */
static void mark_and_say_rank(struct screen *screen)
{
    const struct option *option = saved_option(screen);
    const struct option *marked[MAX_MARKS];
    if (option && !screen_is_marked(screen, option) && screen_marked(screen, marked) < MAX_MARKS)
        screen_toggle_mark(screen, option);
    say_rank(screen);
}

/* Until now the quote could have been refused, and z would have brought the typing back. */
static void note_changed(struct screen *screen, int id)
{
    struct quote_form *form = form_of(screen);
    if (!quote_draft_is_touched(&form->open->draft))
        undo_clear(&form->open->form.typing);
    form->saved_id = id;
    screen_say(screen, STYLE_GOOD, "Saved quote %d.", id);
    screen->when_ranked = say_rank;
}

static void note_added(struct screen *screen, int id)
{
    note_changed(screen, id);
    screen_mark_quote(screen, id);
    screen->when_ranked = mark_and_say_rank;
}

static void save(struct screen *screen)
{
    struct quote_form *form = form_of(screen);
    struct quote_draft *draft = &form->open->draft;
    bool is_new = draft->kind != DRAFT_CHANGE;
    struct error err;
    int id;
    int import_id;
    if (!is_new && !quote_draft_is_touched(draft)) {
        prices_show_quote(screen, draft->base.id);
        screen_say(screen, STYLE_PLAIN, "Nothing was changed.");
    } else if (!jobs_leave_store_free(screen, STORE_WRITING)) {
        return;
    } else if (!quote_draft_store(draft, screen->app, &id, &import_id, &err)) {
        screen_fail(screen, &err);
        go_to_fault(form);
    } else {
        prices_take_in(screen, import_id,
                       label_printf("%s quote %d", is_new ? "the new" : "the change to", id),
                       is_new ? note_added : note_changed, id);
        drop_typed(screen);
        prices_show_quote(screen, id);
    }
}

static void open_row(struct screen *screen)
{
    struct quote_form *form = form_of(screen);
    if (form->open->form.position.cursor == ROW_SAVE)
        save(screen);
    else if (form->open->form.position.cursor == ROW_FOLD)
        form->is_unfolded = !form->is_unfolded;
    else
        ask(screen);
}

static void clear_field(struct screen *screen)
{
    struct quote_form *form = form_of(screen);
    if (field_at(form->open->form.position.cursor) >= 0)
        set_field(screen, field_at(form->open->form.position.cursor), "");
}

static void start_again(struct screen *screen)
{
    drop_typed(screen);
    if (form_of(screen)->open->draft.kind == DRAFT_NEW)
        quote_form_add(screen);
}

static struct form *open_rows(struct screen *screen)
{
    return &form_of(screen)->open->form;
}

static void open_form(struct screen *screen, struct typed_quote *quote, int row)
{
    struct quote_form *form = form_of(screen);
    form->open = quote;
    form->catalog_version = 0;
    form->open->form.position = (struct position){row};
    form->is_guided = false;
    screen_open(screen, &form_view);
    if (quote_draft_is_touched(&quote->draft))
        screen_say(screen, STYLE_PLAIN, "This is what you had typed. n drops it.");
}

void quote_form_add(struct screen *screen)
{
    struct quote_form *form = form_of(screen);
    open_form(screen, &form->fresh, DRAFT_PROVIDER);
    form->is_guided = !quote_draft_is_touched(&form->fresh.draft);
    if (form->is_guided)
        ask(screen);
}

static void open_on(struct screen *screen, enum draft_kind kind, const struct offer *offer)
{
    struct quote_form *form = form_of(screen);
    if (form->based.draft.kind != kind ||
        form->based.draft.source != record_hash(&offer_record, offer)) {
        undo_clear(&form->based.form.typing);
        quote_draft_start(&form->based.draft, screen->app, kind, offer);
        autosave_recall_quote(screen->app, &form->based.draft);
    }
    form->is_unfolded |= offer->model[0] != '\0';
    open_form(screen, &form->based,
              offer->model[0] ? DRAFT_INPUT_PRICE + ACTION_ROWS : DRAFT_PRICE);
}

void quote_form_change(struct screen *screen, const struct offer *quote)
{
    open_on(screen, DRAFT_CHANGE, quote);
}

void quote_form_copy(struct screen *screen, const struct offer *offer)
{
    open_on(screen, DRAFT_COPY, offer);
}

static void offer_based(struct screen *screen);

static void leave_based(struct screen *screen)
{
    screen_say(screen, STYLE_PLAIN, "It comes back when you next %s under 6 Prices.",
               form_of(screen)->based.draft.kind == DRAFT_CHANGE ? "open that quote"
                                                                 : "copy that price");
}

static bool answer_offer(struct screen *screen, const char *key)
{
    struct quote_form *form = form_of(screen);
    form->open = &form->based;
    if (key[0] == 'r') {
        open_form(screen, &form->based, DRAFT_PRICE);
    } else if (key[0] == 'd') {
        drop_typed(screen);
        screen_say(screen, STYLE_PLAIN, "Discarded what you had typed.");
    } else if (key[0] == 'l') {
        leave_based(screen);
    } else {
        offer_based(screen);
    }
    return true;
}

static void offer_based(struct screen *screen)
{
    const struct quote_draft *based = &form_of(screen)->based.draft;
    screen_say(screen, STYLE_CAUTION, "You left a %s %s's %s%sprice unsaved.",
               based->kind == DRAFT_CHANGE ? "change to" : "copy of", based->base.provider,
               based->base.chip, based->base.chip[0] ? " " : "");
    prompt_ask_key(screen, label_printf(ASK_ABOUT_LOST_WORK), answer_offer);
    screen->prompt.cancelled = leave_based;
}

bool quote_form_offer_kept(struct screen *screen)
{
    struct quote_draft found = {0};
    if (autosave_find_quote(screen->app, &found)) {
        struct quote_form *form = form_of(screen);
        quote_draft_free(&form->based.draft);
        undo_clear(&form->based.form.typing);
        form->based.draft = found;
        quote_draft_read(&form->based.draft, screen->app); /* its batch points into the draft */
        offer_based(screen);
        return true;
    }
    quote_draft_free(&found);
    if (!autosave_has_new_quote(screen->app))
        return false;
    screen_say(screen, STYLE_ACCENT, "You left a quote half typed: 6 then a goes on with it.");
    return true;
}

static const struct binding keys[] = {
    {KEYS_ENTER, 0, "Edit", "Type or pick this field's value", open_row},
    {'s', 0, "Save and rank", "Store the quote, and rank the plan with it", save},
    {'d', KEYS_DELETE, "Blank", "Make this field blank", clear_field},
    {'z', 0, "Undo typing", "Undo the last change in this form", form_undo},
    {'Z', 0, NULL, "Redo it", form_redo},
    {'n', 0, "Start again", "Drop all that is typed and not saved", start_again},
    {KEYS_PAGE_DOWN, 0, NULL, "Scroll the reading down", form_page_down},
    {KEYS_PAGE_UP, 0, NULL, "Scroll it up", form_page_up},
    {0},
};

static const struct view form_view = {"the quote form", &prices_view, draw, keys,
                                      .form = open_rows};
