/* Markdown, as GitHub and GitLab read it. */
#pragma once

#include "util/buffer.h"

/* Appends text that stays one line of plain text, in a table's cell or after a bullet. */
void markdown_add_text(struct buffer *out, const char *text);
