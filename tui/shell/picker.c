/* The list above a prompt: choices that filter as the user types, and files that complete a path.
 */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/io/file.h"
#include "tui/shell/screen.h"
#include "tui/shell/search.h"

enum { MAX_FILES = 2000, MAX_ROWS = 22, WIDEST = 110, NARROWEST = 30 };

static int value_length(const char *choice)
{
    return (int)strcspn(choice, "\t");
}

static bool is_choice(const char *choice, const char *text, size_t length)
{
    return (size_t)value_length(choice) == length && strncasecmp(choice, text, length) == 0;
}

/* The end of the text, which is what the choices complete. */
static const char *stem_of(const struct prompt *prompt)
{
    const char *comma = strrchr(prompt->text, ',');
    if (prompt->picking == PICK_PATH)
        return file_base_name(prompt->text);
    if (prompt->is_untouched)
        return prompt->text + strlen(prompt->text);
    return prompt->picking == PICK_MANY && comma ? comma + 1 + strspn(comma + 1, " ")
                                                 : prompt->text;
}

enum nearness { TYPED_IN_FULL, MATCHES_VALUE, MATCHES_NOTE, NO_MATCH };

static enum nearness nearness_of(const char *choice, const char *stem, const struct search *search,
                                 struct buffer *scratch)
{
    scratch->length = 0;
    buffer_add(scratch, choice, strlen(choice) + 1);
    search_fold(scratch->bytes);
    if (!search_finds(search, scratch->bytes))
        return NO_MATCH;
    scratch->bytes[value_length(choice)] = '\0';
    if (!search_finds(search, scratch->bytes))
        return MATCHES_NOTE;
    return is_choice(choice, stem, strlen(stem)) ? TYPED_IN_FULL : MATCHES_VALUE;
}

/* The nearest first. */
static struct lines matches_of(const struct prompt *prompt)
{
    const struct lines *choices = &prompt->choices;
    const char *stem = stem_of(prompt);
    struct search search = search_for(stem);
    struct buffer scratch = {0};
    struct lines matches = {0};
    enum nearness *nearness = alloc_zeroed(choices->count, sizeof *nearness);
    for (size_t i = 0; i < choices->count; i++)
        nearness[i] = nearness_of(choices->items[i], stem, &search, &scratch);
    for (enum nearness wanted = TYPED_IN_FULL; wanted < NO_MATCH; wanted++)
        for (size_t i = 0; i < choices->count; i++)
            if (nearness[i] == wanted)
                LIST_APPEND(&matches, arena_text(&matches.arena, choices->items[i],
                                                 strlen(choices->items[i])));
    free(nearness);
    buffer_free(&scratch);
    search_free(&search);
    return matches;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void list_files(struct prompt *prompt)
{
    struct buffer folder = prompt_expanded_path(prompt->text);
    const char *stem = stem_of(prompt);
    int length = (int)(folder.length - strlen(stem));
    struct lines *files = &prompt->choices;
    lines_free(files);
    DIR *entries = opendir(arena_printf(&files->arena, "%.*s.", length, buffer_text(&folder)));
    for (const struct dirent *e = NULL;
         entries && files->count < MAX_FILES && (e = readdir(entries));) {
        struct stat facts;
        bool is_hidden = e->d_name[0] == '.' && (stem[0] != '.' || !e->d_name[1]);
        if (!is_hidden && strncmp(e->d_name, stem, strlen(stem)) == 0 && !strchr(e->d_name, '\t'))
            lines_add(files, "%s%s", e->d_name,
                      fstatat(dirfd(entries), e->d_name, &facts, 0) == 0 && S_ISDIR(facts.st_mode)
                          ? "/"
                          : "");
    }
    if (entries)
        closedir(entries);
    if (files->count)
        qsort(files->items, files->count, sizeof(const char *), by_name);
    buffer_free(&folder);
}

void picker_refresh(struct prompt *prompt)
{
    if (prompt->picking == PICK_PATH)
        list_files(prompt);
    bool follows_text = prompt->picking == PICK_ONE || prompt->picking == PICK_MANY;
    prompt->highlighted = follows_text && stem_of(prompt)[0] ? 0 : -1;
    for (size_t i = 0;
         prompt->picking == PICK_ONE && prompt->is_untouched && i < prompt->choices.count; i++)
        if (is_choice(prompt->choices.items[i], prompt->text, strlen(prompt->text)))
            prompt->highlighted = (int)i;
}

/* Adds the items before the stem to `others`, but for this choice. True if it was among them. */
static bool is_ticked(const struct prompt *prompt, const char *choice, struct buffer *others)
{
    bool found = false;
    for (const char *item = prompt->text; item < stem_of(prompt); item += strspn(item, ", ")) {
        size_t length = strcspn(item, ",");
        found |= is_choice(choice, item, length);
        if (others && length && !is_choice(choice, item, length))
            buffer_printf(others, "%.*s,", (int)length, item);
        item += length;
    }
    return found;
}

static void take(struct prompt *prompt, const char *choice, int length)
{
    struct buffer text = {0};
    int place = stem_of(prompt)[0] ? -1 : prompt->highlighted;
    if (prompt->picking == PICK_PATH)
        buffer_add(&text, prompt->text, (size_t)(stem_of(prompt) - prompt->text));
    if (prompt->picking != PICK_MANY)
        buffer_add(&text, choice, (size_t)length);
    else if (!is_ticked(prompt, choice, &text))
        buffer_printf(&text, "%.*s,", length, choice);
    prompt_set_text(prompt, buffer_text(&text));
    prompt->is_untouched = false;
    picker_refresh(prompt);
    if (prompt->picking == PICK_MANY)
        prompt->highlighted = place;
    buffer_free(&text);
}

/* As far as all the matches agree, in whole characters. */
static void complete(struct prompt *prompt, const struct lines *matches)
{
    const char *first = matches->items[0];
    int length = value_length(first);
    for (size_t i = 1; i < matches->count; i++)
        while (strncmp(first, matches->items[i], (size_t)length) != 0 ||
               (length && ((unsigned char)first[length] & 0xC0) == 0x80))
            length--;
    if (length > (int)strlen(stem_of(prompt)) || matches->count == 1)
        take(prompt, first, length);
    else
        prompt->highlighted = 0;
}

/* In a list, Enter adds the highlighted choice unless Tab has been used, and never takes one out.
 */
static bool take_enter(struct prompt *prompt, const char *choice)
{
    if (choice && prompt->picking == PICK_MANY && !stem_of(prompt)[0] && prompt->has_ticked)
        choice = NULL;
    if (choice && !(prompt->picking == PICK_MANY && is_ticked(prompt, choice, NULL)))
        take(prompt, choice, value_length(choice));
    if (prompt->picking == PICK_MANY && text_ends_with(prompt->text, ","))
        prompt->text[prompt->cursor = strlen(prompt->text) - 1] = '\0';
    return choice && prompt->picking == PICK_PATH && text_ends_with(prompt->text, "/");
}

static int rows_for(int key)
{
    static const int steps[][2] = {{KEYS_UP, -1},        {KEYS_DOWN, 1},      {KEYS_WHEEL_UP, -1},
                                   {KEYS_WHEEL_DOWN, 1}, {KEYS_PAGE_UP, -10}, {KEYS_PAGE_DOWN, 10}};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i][0] == key)
            return steps[i][1];
    return 0;
}

bool picker_take_key(struct prompt *prompt, int key)
{
    struct lines matches = matches_of(prompt);
    int place = prompt->highlighted;
    const char *choice = place >= 0 && place < (int)matches.count ? matches.items[place] : NULL;
    bool is_tab = key == KEYS_TAB ||
                  (key == ' ' && choice && prompt->picking == PICK_MANY && !stem_of(prompt)[0]);
    bool is_taken = is_tab || rows_for(key);
    if (rows_for(key))
        prompt->highlighted = int_min(int_max(0, place + rows_for(key)), (int)matches.count - 1);
    else if (key == KEYS_ENTER)
        is_taken = take_enter(prompt, choice);
    else if (is_tab && choice)
        take(prompt, choice, value_length(choice));
    else if (is_tab && matches.count)
        complete(prompt, &matches);
    prompt->has_ticked |= is_tab;
    lines_free(&matches);
    return is_taken;
}

static void draw_choice(struct screen *screen, struct area line, const char *choice, int place,
                        int value_width)
{
    struct prompt *prompt = &screen->prompt;
    bool is_list = prompt->picking == PICK_MANY;
    bool is_highlighted = place == prompt->highlighted;
    int length = value_length(choice);
    struct buffer value = {0};
    if (is_list)
        buffer_printf(&value, " [%c]", is_ticked(prompt, choice, NULL) ? 'x' : ' ');
    buffer_printf(&value, " %.*s", length, choice);
    screen_add_hotspot(screen,
                       (struct hotspot){line, .target = &prompt->highlighted, .value = place,
                                        .key = is_list ? KEYS_TAB : KEYS_ENTER});
    paint_text(area_cut_left(&line, value_width), is_highlighted ? STYLE_SELECTED : STYLE_PLAIN,
               value.bytes);
    paint_text(line, is_highlighted ? STYLE_SELECTED : STYLE_FAINT,
               choice + length + (choice[length] != 0));
    buffer_free(&value);
}

void picker_draw(struct screen *screen, struct area area)
{
    const struct prompt *prompt = &screen->prompt;
    struct lines matches = matches_of(prompt);
    int count = (int)matches.count;
    int value_width = 0;
    int note_width = 0;
    for (int i = 0; i < count; i++) {
        int note = text_width(matches.items[i] + value_length(matches.items[i]));
        note_width = int_max(note_width, note);
        value_width = int_max(value_width, text_width(matches.items[i]) - note);
    }
    value_width += prompt->picking == PICK_MANY ? 7 : 3;
    area = area_cut_bottom(&area, count ? int_min(count, MAX_ROWS) + 2 : 0);
    area = area_cut_left(&area, int_max(NARROWEST, int_min(WIDEST, value_width + note_width + 3)));
    area = paint_box(area, STYLE_ACCENT, label_printf("%d to pick from", count).text);
    int top = int_max(0, int_min(prompt->highlighted - area.height / 2, count - area.height));
    for (int i = top; i < count && area.height > 0; i++)
        draw_choice(screen, area_cut_top(&area, 1), matches.items[i], i, value_width);
    lines_free(&matches);
}
