#include "app/maintenance/backup.h"

#include <sys/stat.h>

#include "base/io/file.h"
#include "db/backup.h"

bool app_back_up(const struct app *app, const char *place, struct buffer *path, struct error *err)
{
    struct stat status;
    struct buffer stem = {0};
    if (!place)
        buffer_printf(&stem, "%s", app->store_path);
    else if (stat(place, &status) == 0 && S_ISDIR(status.st_mode))
        buffer_printf(&stem, "%s%s%s", place, text_ends_with(place, "/") ? "" : "/",
                      file_base_name(app->store_path));
    if (stem.length)
        backup_choose_path(stem.bytes, date_label(app->today).text, path);
    else
        buffer_printf(path, "%s", place);
    buffer_free(&stem);
    return backup_write(app->store_path, buffer_text(path), err);
}
