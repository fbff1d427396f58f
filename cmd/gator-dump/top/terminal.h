/*
 * The terminal on stdout, drawn on with a VT100's sequences. Once it is taken, it is given back
 * however the program ends or is suspended, short of SIGKILL and SIGSTOP. There is only one.
 */
#pragma once

#include "gator-dump/top/page.h"

/* Whether stdout is a terminal that can move its cursor, and is not some other job's. */
bool terminal_can_draw(void);

/* Without `draws`, only its keys are taken, and only if it is not some other job's. */
void terminal_take(bool draws);

/* Harmless if it was not taken. */
void terminal_give_back(void);

bool terminal_has_keys(void);

/* The room that there is for text, which is that of 80 by 24 if the terminal does not say. */
struct text_size terminal_size(void);

/* Shows lines that fit that size, sending only what differs from the last. */
void terminal_draw(const char *text);

enum terminal_news { TERMINAL_QUIET, TERMINAL_NEEDS_DRAWING, TERMINAL_QUIT };

/* Waits for up to `ns`. It serves for any stdout, and says to quit once nobody reads that. */
enum terminal_news terminal_wait(int64_t ns);
