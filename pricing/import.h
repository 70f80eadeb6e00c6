/* Reading files of prices into a batch: open it, read each file, finish it, and free it. Storing
 * the batch is app/prices/import.h's job. */
#ifndef PRICING_IMPORT_H
#define PRICING_IMPORT_H

#include "pricing/batch/batch.h"

/* Fails if an option makes no sense. Call batch_free whatever this returns. */
bool batch_open(struct batch *batch, const struct import_options *options,
                const struct catalog *known, struct error *err);
/* Reads a file of any format. It fails only if the whole file is unusable; a row that cannot be
 * read is listed in the batch's `bad_rows`. */
bool batch_read_path(struct batch *batch, const char *path, struct error *err);
/* The same for a download, which must be a provider's feed: a server can send no quotes or chips.
 */
bool batch_read_feed(struct batch *batch, struct input *input, struct error *err);
/* Call it after the last file. It dates the rows and adds warnings to the batch's `notes`. */
bool batch_finish(struct batch *batch, struct error *err);
void batch_free(struct batch *batch);

#endif
