/* The Compare view: two to four options side by side. */
#ifndef TUI_COMPARE_VIEW_H
#define TUI_COMPARE_VIEW_H

#include "tui/shell/screen.h"

extern const struct view compare_view;

#endif
