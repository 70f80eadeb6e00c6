/* `gpuplan backup` and `gpuplan check`. They open the store themselves, to leave it as it is. */
#include "app/maintenance/backup.h"
#include "app/maintenance/check.h"
#include "base/io/file.h"
#include "base/text/number.h"
#include "cli/commands/handlers.h"

static bool locate(struct app *app, const struct arguments *arguments, struct error *err)
{
    return app_locate(app, arguments->flags[FLAG_DB], arguments->flags[FLAG_TODAY], err);
}

enum exit_code run_backup(struct app *app, const struct arguments *arguments)
{
    const char *place = arguments->operands.count ? arguments->operands.items[0] : NULL;
    struct buffer path = {0};
    struct lines said = {0};
    struct error err;
    if (place && (!place[0] || text_equal(place, "-"))) {
        error_fill(&err, "", 0, "a backup goes to a file or a folder; name one");
        print_error(&err);
        return EXIT_USAGE;
    }
    bool ok = locate(app, arguments, &err) && app_back_up(app, place, &path, &err);
    if (ok) {
        lines_add(&said, "Wrote %s, which only you can read.", path.bytes);
        lines_add(&said,
                  "To restore it, close gpuplan, delete any %s-journal, and copy it over %s.",
                  file_base_name(app->store_path), app->store_path);
    }
    print_lines(&said, stderr);
    buffer_free(&path);
    return ok ? EXIT_OK : print_error(&err);
}

static void add_findings(struct table *table, const char *kind, const struct lines *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        table_add(table, kind);
        table_add(table, findings->items[i]);
    }
}

static void print_findings(struct checkup *checkup, enum output_format format)
{
    static const struct table_column columns[] = {TEXT_COLUMN("kind"), TEXT_COLUMN("finding")};
    if (format == OUTPUT_TABLE) {
        print_notes(&checkup->warnings);
        print_lines(&checkup->faults, stdout);
    } else {
        struct table table = table_new("findings", columns, COUNT_OF(columns));
        add_findings(&table, "damage", &checkup->faults);
        add_findings(&table, "warning", &checkup->warnings);
        print_table(&table, format);
    }
    fflush(stdout); /* before the verdict */
}

enum exit_code run_check(struct app *app, const struct arguments *arguments)
{
    struct checkup checkup = {0};
    struct lines said = {0};
    struct error err;
    bool ok = locate(app, arguments, &err) && app_check_store(app, &checkup, &err);
    if (ok)
        lines_add(&said, "%s is whole: %s, %s, %s and %s.", app->store_path,
                  number_of((double)checkup.plans, "saved plan").text,
                  number_of((double)checkup.approvals, "approved plan").text,
                  number_of((double)checkup.quotes, "quote").text,
                  number_of((double)checkup.imports, "import").text);
    if (ok || checkup.faults.count)
        print_findings(&checkup, arguments->format);
    print_lines(&said, stderr);
    checkup_free(&checkup);
    return ok ? EXIT_OK : print_error(&err);
}
