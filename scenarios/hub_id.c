#include "scenarios/hub_id.h"

#include <math.h>
#include <string.h>

/* Words at the end of a name that leave its shape as it is. */
static const struct ending {
    const char *word;
    enum format format;
} endings[] = {
    {"Instruct", FORMAT_BLANK}, {"it", FORMAT_BLANK},      {"pt", FORMAT_BLANK},
    {"Chat", FORMAT_BLANK},     {"Base", FORMAT_BLANK},    {"Thinking", FORMAT_BLANK},
    {"hf", FORMAT_BLANK},       {"v0.1", FORMAT_BLANK},    {"v2", FORMAT_BLANK},
    {"2507", FORMAT_BLANK},     {"dynamic", FORMAT_BLANK}, {"BF16", FORMAT_BF16},
    {"FP8", FORMAT_FP8},        {"FP4", FORMAT_FP4},       {"NVFP4", FORMAT_FP4},
    {"MXFP4", FORMAT_FP4},      {"AWQ", FORMAT_INT4},      {"GPTQ", FORMAT_INT4},
    {"Int4", FORMAT_INT4},      {"Int8", FORMAT_INT8},
};

static bool goes_by(const struct model *model, const char *name)
{
    for (const char *alias = model->aliases; *(alias += strspn(alias, " "));
         alias += strcspn(alias, " "))
        if (text_same_name(label_printf("%.*s", (int)strcspn(alias, " "), alias).text, name))
            return true;
    return text_same_name(model->name, name);
}

static const struct model *find_named(const struct catalog *catalog, const char *name)
{
    for (size_t i = catalog->models.count; i-- > 0;)
        if (goes_by(&catalog->models.items[i], name))
            return &catalog->models.items[i];
    return NULL;
}

/* Cuts a known ending off the name. NULL if it has none. */
static const struct ending *cut_ending(char *name)
{
    char *dash = strrchr(name, '-');
    for (size_t i = 0; dash && i < COUNT_OF(endings); i++) {
        if (text_same_name(dash + 1, endings[i].word)) {
            *dash = '\0';
            return &endings[i];
        }
    }
    return NULL;
}

bool hub_id_find(const struct catalog *catalog, const char *id, struct model *out)
{
    enum { QWEN_FP8_BLOCK = 128 };
    const char *slash = strchr(id, '/');
    if (id[0] == '.' || slash == id || (slash && strchr(slash + 1, '/')))
        return false;
    struct label name = label_printf("%s", slash ? slash + 1 : id);
    enum format format = FORMAT_BLANK;
    const struct model *model;
    while (!(model = find_named(catalog, name.text))) {
        const struct ending *ending = cut_ending(name.text);
        if (!ending)
            return false;
        format = format == FORMAT_BLANK ? ending->format : format;
    }
    *out = *model;
    if (format != FORMAT_BLANK && format != model->checkpoint.format)
        out->checkpoint = (struct checkpoint){
            format == FORMAT_BF16 ? FORMAT_BLANK : format, NAN, NAN, NAN,
            format == FORMAT_FP8 && text_starts_with(id, "Qwen/") ? QWEN_FP8_BLOCK : BLANK};
    return true;
}
