#include "gator-dump/top/terminal.h"

#include "util/file.h"
#include "util/number.h"
#include "util/text.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/* A VT100 ignores the second screen and the hiding of the cursor, and is left at a clean line. */
#define ENTER_SCREEN "\033[?1049h\033[?25l"
#define LEAVE_SCREEN "\033[999;1H\033[K\033[?25h\033[?1049l"
#define CLEAR_SCREEN "\033[H\033[J"
#define CLEAR_LINE   "\033[K"

#define CONTROL_L '\f'

/* Other programs may write to the terminal too, so now and then every line is sent. */
#define DRAWS_PER_REPAINT 10

/* The signal handlers need these. */
static struct termios usual_modes;
static volatile sig_atomic_t is_wanted, is_taken, has_keys, has_screen, is_stale;

static struct buffer shown;
static unsigned draws_made;

static bool is_ours(int fd)
{
	pid_t owner = tcgetpgrp(fd);

	/* One that is not our controlling terminal has no jobs that we could disturb. */
	return isatty(fd) && (owner < 0 || owner == getpgrp());
}

bool terminal_can_draw(void)
{
	const char *type = getenv("TERM");

	return is_ours(STDOUT_FILENO) && type && *type && !text_equal(type, "dumb");
}

static void send_text(const char *text)
{
	file_write_all(STDOUT_FILENO, text, strlen(text));
}

/* In the background, tcdrain() stops the program until the terminal and its modes are ours. */
static void enter(void)
{
	bool was_taken = is_taken;

	if (has_keys && !was_taken &&
	    (tcdrain(STDIN_FILENO) < 0 || tcgetattr(STDIN_FILENO, &usual_modes) < 0))
		has_keys = false;
	is_taken = is_stale = true;
	if (has_keys) {
		struct termios modes = usual_modes;

		modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
		modes.c_cc[VMIN] = 1;
		modes.c_cc[VTIME] = 0;
		tcsetattr(STDIN_FILENO, TCSANOW, &modes);
	}
	if (has_screen && !was_taken)
		send_text(ENTER_SCREEN);
}

static void leave(void)
{
	if (!is_taken)
		return;
	if (has_keys)
		tcsetattr(STDIN_FILENO, TCSANOW, &usual_modes);
	if (has_screen)
		send_text(LEAVE_SCREEN);
	is_taken = false;
}

static void on_signal(int number);

static void catch_signal(int number)
{
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };

	/* Once these are blocked, the terminal can be restored even from the background. */
	sigfillset(&action.sa_mask);
	sigaction(number, &action, NULL);
}

/* Has the signal do what it would have done. This returns only after a stop. */
static void succumb(int number)
{
	sigset_t only;

	sigemptyset(&only);
	sigaddset(&only, number);
	signal(number, SIG_DFL);
	raise(number);
	sigprocmask(SIG_UNBLOCK, &only, NULL);
	catch_signal(number);
}

static void on_signal(int number)
{
	int saved = errno;

	if (number != SIGWINCH && number != SIGCONT) {
		leave();
		succumb(number);
	}
	is_stale = true;
	errno = saved;
}

void terminal_take(bool draws)
{
	static const int caught[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE, SIGALRM,
				      SIGUSR1, SIGUSR2, SIGTSTP, SIGCONT, SIGWINCH };
	struct sigaction before;

	has_screen = draws;
	has_keys = is_ours(STDIN_FILENO);
	is_wanted = true;
	array_foreach(number, caught)
		if (sigaction(*number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			catch_signal(*number);
	atexit(terminal_give_back);
	enter();
}

void terminal_give_back(void)
{
	is_wanted = false;
	leave();
	buffer_free(&shown);
}

bool terminal_has_keys(void)
{
	return is_taken && has_keys;
}

static size_t dimension(size_t reported, const char *variable, size_t usual)
{
	const char *text = getenv(variable);
	int64_t stated;

	if (reported)
		return reported;
	return text && parse_integer(text, 1, UINT16_MAX, &stated) ? (size_t)stated : usual;
}

/* Terminals differ in what they do once the last column is written, so it never is. */
struct text_size terminal_size(void)
{
	struct winsize window = { 0 };

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);

	size_t columns = dimension(window.ws_col, "COLUMNS", 80);

	return (struct text_size){ .columns = MAX(columns - 1, 1),
				   .rows = dimension(window.ws_row, "LINES", 24) };
}

static struct slice next_line(const char **text)
{
	struct slice line = { .data = *text, .size = strcspn(*text, "\n") };

	*text += line.size + (line.data[line.size] != '\0');
	return line;
}

static void update_line(struct buffer *out, size_t row, struct slice old, struct slice new)
{
	size_t start = 0, end = new.size;

	while (start < MIN(old.size, new.size) && old.data[start] == new.data[start])
		start++;
	while (old.size == new.size && end > start &&old.data[end - 1] == new.data[end - 1])
		end--;
	if (start == end && old.size == new.size)
		return;
	buffer_printf(out, "\033[%zu;%zuH", row, start + 1);
	buffer_add(out, new.data + start, end - start);
	if (new.size < old.size)
		buffer_add_text(out, CLEAR_LINE);
}

void terminal_draw(const char *text)
{
	struct buffer out = { 0 };

	if (!is_taken)
		return;
	if (is_stale || ++draws_made % DRAWS_PER_REPAINT == 0) {
		is_stale = false;
		shown.size = 0;
		buffer_add_text(&out, CLEAR_SCREEN);
	}

	const char *old = buffer_text(&shown), *new = text;

	for (size_t row = 1; *old || *new; row++)
		update_line(&out, row, next_line(&old), next_line(&new));
	send_text(buffer_text(&out));
	buffer_free(&out);
	shown.size = 0;
	buffer_add_text(&shown, text);
}

static enum terminal_news read_key(void)
{
	char key;
	ssize_t size = read(STDIN_FILENO, &key, 1);

	if (size < 0 && (errno == EINTR || errno == EAGAIN))
		return TERMINAL_QUIET;
	if (size <= 0 || key == 'q' || key == 'Q')
		return TERMINAL_QUIT;
	if (key == CONTROL_L)
		is_stale = true;
	return TERMINAL_QUIET;
}

enum terminal_news terminal_wait(int64_t ns)
{
	struct timespec timeout = { .tv_sec = ns / NS_PER_SEC, .tv_nsec = ns % NS_PER_SEC };
	struct pollfd watched[] = {
		{ .fd = STDOUT_FILENO },
		{ .fd = is_taken && has_keys ? STDIN_FILENO : -1, .events = POLLIN },
	};

	if (ppoll(watched, ARRAY_SIZE(watched), &timeout, NULL) > 0 &&
	    (watched[0].revents || read_key() == TERMINAL_QUIT))
		return TERMINAL_QUIT;

	/* A shell puts back its own modes when a job stops, even by SIGSTOP. */
	if (is_wanted && (is_stale || !is_taken) && (has_keys || is_ours(STDOUT_FILENO)))
		enter();
	if (!has_screen)
		is_stale = false;
	return is_taken && is_stale ? TERMINAL_NEEDS_DRAWING : TERMINAL_QUIET;
}
