/* The import page's form and keys. */
#include "tui/prices/import.h"

#include <string.h>

#include "base/io/file.h"
#include "tui/widgets/choices.h"

static const char *const currencies[] = {"USD", "EUR", "GBP", "CHF", "CAD", "JPY", "CNY", NULL};

const struct setting_spec setting_specs[SETTING_COUNT] = {
    {"File", NULL, "A sheet or a price list; pages/*.json reads many as one import"},
    {"Read as", "--map", "Say what a column holds, or what a cell's words mean", .is_list = true},
    {"Unit", "--unit", "For prices that state none", price_unit_choices},
    {"Currency", "--currency", "For amounts that name none", currencies},
    {"Rate", "--rate", "US dollars for one unit of a currency: 1.10 or EUR=1.10", .is_list = true},
    {"Decimal mark", "--decimal", "Settles whether 1,234 is over a thousand", decimal_mark_names},
    {"Dates", "--dates", "Settles 01/02/2027", date_order_names},
    {"Provider", "--provider", "For rows that name none"},
    {"Region", "--region", "For rows that name none"},
    {"Instance", "--instance", "For rows that name none"},
    {"Fill blanks", "--set", "COLUMN=VALUE, as in term=1 year or nodes=16", .is_list = true},
    {"Sheet", "--sheet", "One sheet of a workbook, in place of all that hold prices"},
    {"Dated", "--as-of", "The date of rows that have none"},
    {"Block size", "--count", "The instances in an AWS capacity block that does not say"},
    {"Bad rows", "--skip-bad", "Whether they stop the import, or are skipped"},
};

static void draw(struct screen *screen, struct area area)
{
    struct importing *importing = importing_of(screen);
    struct form *form = &importing->form;
    int wanted = importing->reading ? reading_wanted(importing->reading) : -1;
    struct lines lines = {0};
    form_begin(form);
    for (int i = 0; i < SETTING_COUNT; i++) {
        const struct lines *values = &importing->settings[i];
        struct buffer text = {0};
        for (size_t v = values->count; v-- > 0;)
            buffer_join(&text, ", ",
                        i == SETTING_FILE ? file_base_name(values->items[v]) : values->items[v]);
        if (i == SETTING_SKIP && !values->count)
            buffer_printf(&text, "stop it");
        form_add(form, (struct form_row){FORM_FIELD, setting_specs[i].name, buffer_text(&text),
                                         i == wanted});
        buffer_free(&text);
    }
    form_add(form, (struct form_row){FORM_ACTION, " Store it"});
    form_draw(screen, form, form_cut_box(&area), "Import", &import_view);
    paint_heading(&area, "Preview: nothing is stored yet");
    if (importing->reading)
        reading_write(importing->reading, area.width - 1, &lines);
    else if (!jobs_on_show(screen))
        lines_add(&lines, " r reads the file again.");
    bool is_long = (int)lines.count > area.height;
    widget_scroll(screen, area, &lines);
    int row = importing->form.position.cursor;
    struct buffer hint = {0};
    buffer_printf(&hint, "%s.%s",
                  row < SETTING_COUNT ? setting_specs[row].help : "Enter or s stores what is shown",
                  is_long ? " PgDn scrolls." : "");
    screen_hint(screen, hint.bytes);
    buffer_free(&hint);
}

/* A change to one setting. It holds the values that the setting does not have now, so undoing and
 * redoing are the same swap. */
struct setting_edit {
    struct edit edit;
    enum setting setting;
    struct lines values;
};

static enum edit_outcome swap_values(struct screen *screen, struct edit *base, bool is_undo)
{
    struct setting_edit *edit = (struct setting_edit *)base;
    struct lines *values = &importing_of(screen)->settings[edit->setting];
    struct lines others = *values;
    (void)is_undo;
    if (!jobs_are_idle(screen))
        return EDIT_FAILED;
    *values = edit->values;
    edit->values = others;
    importing_read(screen);
    return EDIT_APPLIED;
}

static void release_values(struct edit *base)
{
    lines_free(&((struct setting_edit *)base)->values);
}

/* Call it before changing the values that it returns. */
static struct lines *note_change(struct screen *screen, enum setting setting)
{
    struct importing *importing = importing_of(screen);
    struct setting_edit *edit = alloc_zeroed(1, sizeof *edit);
    edit->edit = (struct edit){label_printf("the change to %s", setting_specs[setting].name),
                               swap_values, release_values};
    edit->setting = setting;
    lines_add_all(&edit->values, &importing->settings[setting]);
    undo_push(&importing->form.typing, &edit->edit);
    return &importing->settings[setting];
}

static void set(struct screen *screen, enum setting setting, const char *text)
{
    struct lines *values = note_change(screen, setting);
    if (!setting_specs[setting].is_list)
        lines_free(values);
    if (text[0])
        lines_add(values, "%s", text);
    importing_read(screen);
}

static bool take_value(struct screen *screen, const char *text)
{
    set(screen, (enum setting)importing_of(screen)->form.position.cursor, text);
    return true;
}

/* What was said about one file is not carried over to another. */
static bool take_file(struct screen *screen, const char *path)
{
    struct importing *importing = importing_of(screen);
    const struct lines *file = &importing->settings[SETTING_FILE];
    if (!path[0] || (!file_is_regular(path) && !strpbrk(path, "*?["))) {
        screen_say(screen, STYLE_ERROR, "There is no such file. Tab completes a name.");
        return false;
    }
    bool is_another = !file->count || !text_equal(file->items[0], path);
    for (int i = 0; is_another && i < SETTING_COUNT; i++)
        lines_free(&importing->settings[i]);
    if (is_another) {
        undo_clear(&importing->form.typing);
        lines_add(&importing->settings[SETTING_FILE], "%s", path);
    }
    importing_read(screen);
    screen_open(screen, &import_view);
    return true;
}

static void ask_file(struct screen *screen)
{
    const struct lines *file = &importing_of(screen)->settings[SETTING_FILE];
    prompt_ask_path(screen, label_printf("Import:"), file->count ? file->items[0] : "", take_file);
}

void importing_ask(struct screen *screen)
{
    if (importing_of(screen)->settings[SETTING_FILE].count) {
        screen_open(screen, &import_view);
        screen_say(screen, STYLE_PLAIN, "This file is not stored yet. i picks another.");
    } else if (jobs_are_idle(screen)) {
        ask_file(screen);
    }
}

static struct lines proposals_of(const struct importing *importing)
{
    return importing->reading ? reading_proposals(importing->reading) : (struct lines){0};
}

static bool take_meaning(struct screen *screen, const char *meaning)
{
    struct buffer pair = {0};
    buffer_printf(&pair, "%s=%s", importing_of(screen)->heading, meaning);
    if (meaning[0])
        set(screen, SETTING_MAP, pair.bytes);
    buffer_free(&pair);
    return meaning[0];
}

static bool take_heading(struct screen *screen, const char *heading)
{
    static const char *const usual[] = {
        "ignore",     "price per GPU-hour", "price per node-hour", "price per node-month",
        "list price", "net price"};
    struct importing *importing = importing_of(screen);
    struct lines choices = {0};
    size_t length = strlen(heading);
    if (!length)
        return false;
    struct lines proposals = proposals_of(importing);
    text_copy(importing->heading, sizeof importing->heading, heading);
    for (size_t i = 0; i < proposals.count; i++)
        if (text_starts_with(proposals.items[i], heading) && proposals.items[i][length] == '=')
            lines_add_once(&choices, "%s", proposals.items[i] + length + 1);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        lines_add_once(&choices, "%s", usual[i]);
    app_column_meanings(&choices);
    prompt_ask(screen, label_printf("Read '%.*s' as:", (int)text_fit(heading, 18), heading), "",
               take_meaning);
    prompt_offer(screen, PICK_HINT, choices);
    lines_free(&proposals);
    return true;
}

static void ask_heading(struct screen *screen)
{
    const struct importing *importing = importing_of(screen);
    struct lines proposals = proposals_of(importing);
    struct lines choices = {0};
    for (size_t i = 0; i < proposals.count; i++)
        lines_add_once(&choices, "%.*s\tis unclear",
                       (int)(strrchr(proposals.items[i], '=') - proposals.items[i]),
                       proposals.items[i]);
    size_t unclear = choices.count;
    for (size_t i = 0; importing->reading && i < importing->reading->batch.columns.count; i++) {
        const char *column = importing->reading->batch.columns.items[i];
        bool is_listed = false;
        for (size_t u = 0; u < unclear; u++)
            is_listed |= strncmp(choices.items[u], column, strcspn(column, "\t") + 1) == 0;
        if (!is_listed)
            lines_add(&choices, "%s", column);
    }
    const char *first = unclear ? choices.items[0] : "";
    prompt_ask(screen, label_printf("Which column or cell?"),
               label_printf("%.*s", (int)strcspn(first, "\t"), first).text, take_heading);
    prompt_offer(screen, PICK_ONE, choices);
    lines_free(&proposals);
}

static void ask_value(struct screen *screen, enum setting setting)
{
    const struct setting_spec *spec = &setting_specs[setting];
    const struct lines *values = &importing_of(screen)->settings[setting];
    prompt_ask(screen, label_printf("%s:", spec->name),
               values->count && !spec->is_list ? values->items[0] : "", take_value);
    if (setting == SETTING_PROVIDER)
        prompt_offer(screen, PICK_HINT, choices_of_providers(&screen->app->catalog));
    else
        prompt_offer(screen, PICK_ONE, choices_of_names(spec->choices));
}

static void toggle_skip(struct screen *screen)
{
    if (jobs_are_idle(screen))
        set(screen, SETTING_SKIP,
            importing_of(screen)->settings[SETTING_SKIP].count ? "" : "are skipped");
}

static void choose_file(struct screen *screen)
{
    if (jobs_are_idle(screen))
        ask_file(screen);
}

static void open_row(struct screen *screen)
{
    static void (*const actions[SETTING_COUNT + 1])(struct screen *) = {
        [SETTING_FILE] = ask_file,
        [SETTING_MAP] = ask_heading,
        [SETTING_SKIP] = toggle_skip,
        [SETTING_COUNT] = importing_store};
    int row = importing_of(screen)->form.position.cursor;
    if (!jobs_are_idle(screen))
        return;
    if (actions[row])
        actions[row](screen);
    else
        ask_value(screen, (enum setting)row);
}

static void clear_row(struct screen *screen)
{
    struct importing *importing = importing_of(screen);
    int row = importing->form.position.cursor;
    if (row == SETTING_FILE || row == SETTING_COUNT || !importing->settings[row].count ||
        !jobs_are_idle(screen))
        return;
    note_change(screen, (enum setting)row)->count--;
    importing_read(screen);
}

static struct form *form_of(struct screen *screen)
{
    return &importing_of(screen)->form;
}

/* Help can lead back here after the file has been stored. */
static void enter(struct screen *screen)
{
    if (!importing_of(screen)->settings[SETTING_FILE].count)
        screen_open(screen, &prices_view);
}

static const struct binding keys[] = {
    {KEYS_ENTER, 0, "Set", "Give this setting a value, and read the file again", open_row},
    {'s', 0, "Store", "Store what the preview shows", importing_store},
    {'b', 0, "Skip bad", "Skip the bad rows, or let them stop the import", toggle_skip},
    {'d', KEYS_DELETE, "Blank", "Take back this setting's last value", clear_row},
    {'r', 0, "Read again", "Read the file again, after you have changed it", importing_read},
    {'i', 0, "File", "Choose another file", choose_file},
    {'z', 0, "Undo setting", "Undo the last change to a setting", form_undo},
    {'Z', 0, NULL, "Redo it", form_redo},
    {KEYS_PAGE_DOWN, ' ', NULL, "Scroll the preview down", form_page_down},
    {KEYS_PAGE_UP, 0, NULL, "Scroll it up", form_page_up},
    {0},
};

const struct view import_view = {"the import", &prices_view,    draw,
                                 keys,         .form = form_of, .enter = enter};
