/* The results that load generators write: `vllm bench serve`, SGLang's bench_serving, and aiperf.
 */
#ifndef APP_TOOL_RESULTS_H
#define APP_TOOL_RESULTS_H

#include "base/error.h"
#include "base/text.h"

/* The column for the throughput of a whole deployment, whose chips those tools do not know. */
#define TOTAL_SPEED_COLUMN "output_tokens_per_s"

/* If the text is such a result, `csv` gets it as a table of serving runs. Otherwise that stays
 * empty.
 */
bool tool_results_read(const char *file, const char *text, struct buffer *csv, struct error *err);

#endif
