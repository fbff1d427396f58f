#include "gator-record/energy/probe-port.h"

#include "apc/energy.h"
#include "apc/pack.h"
#include "machine/sysfs.h"
#include "util/clock.h"
#include "util/debug.h"
#include "util/file.h"
#include "util/text.h"

#include <errno.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#define ANSWER_TIMEOUT_NS NS_PER_SEC

#define PROBE_VERSION   20110803
#define ALL_FIELDS      7
#define RESET_ANSWERS   8
#define VENDOR_SIZE_MAX 79

enum {
	COMMAND_VERSION = 0x01,
	COMMAND_VENDOR = 0x03,
	COMMAND_RATE = 0x05,
	COMMAND_CONFIGURE = 0x07,
	COMMAND_START = 0x09,
	COMMAND_STOP = 0x0b,
	COMMAND_RESET = 0xff,
	ACKNOWLEDGE = 0xac,
};

struct exchange {
	int fd;
	const char *command;
	int64_t deadline;
	struct error *error;
};

static bool has_id(const char *tty, const char *file, const char *wanted)
{
	struct buffer scratch = { 0 };

	/* A tty's device is a USB interface, and the ids are its parent's. */
	const char *id = machine_read(&scratch, "%s/device/../%s", tty, file);
	bool has = id && text_equal_nocase(id, wanted);

	buffer_free(&scratch);
	return has;
}

const char *probe_find(struct pool *pool)
{
	static const struct {
		const char *vendor, *product;
	} models[] = { { "0d28", "0004" }, { "1fc9", "0003" } };
	const char *found = NULL;
	string_list ttys = { 0 };

	machine_glob(&ttys, pool, "/sys/class/tty/tty*");
	vec_foreach(tty, &ttys)
		array_foreach(model, models)
			if (!found && has_id(*tty, "idVendor", model->vendor) &&
			    has_id(*tty, "idProduct", model->product))
				found = machine_path(pool,
						     pool_printf(pool, "/dev/%s", path_base(*tty)));
	vec_free(&ttys);
	return found;
}

static int make_raw(int fd)
{
	struct termios mode;

	if (tcgetattr(fd, &mode) < 0)
		return -1;
	cfmakeraw(&mode);
	mode.c_iflag &= ~(tcflag_t)IXOFF;
	mode.c_cflag |= CLOCAL | CREAD;
	return tcsetattr(fd, TCSANOW, &mode);
}

int probe_open(const char *device, struct error *error)
{
	int fd = debug_opened(open(device, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), device);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 && make_raw(fd) == 0)
		return fd;
	int cause = errno;

	error_set(error, "cannot use %s as an energy probe: %s", device,
		  cause == ENOTTY ? "it is not a serial port"
				  : strerror(cause == EAGAIN ? EBUSY : cause));
	if (cause == EACCES)
		error_set_remedy(error, "join the group that owns it, which is usually dialout");
	if (cause == EBUSY || cause == EAGAIN)
		error_set_remedy(error,
				 "another recorder has it, or ModemManager is looking it over");
	file_close(&fd);
	return -1;
}

static int fail_silent(const struct exchange *exchange)
{
	error_set(exchange->error, "the energy probe does not answer its %s command",
		  exchange->command);
	errno = ETIMEDOUT;
	return -1;
}

static int fail_wrong(const struct exchange *exchange, const char *what, uint32_t got,
		      uint32_t wanted)
{
	error_set(exchange->error,
		  "the energy probe answers its %s command with %s %" PRIu32 ", not %" PRIu32,
		  exchange->command, what, got, wanted);
	error_set_remedy(exchange->error,
			 "check that the device is an Arm Energy Probe, and plug it in again");
	errno = EPROTO;
	return -1;
}

/* One at a time, so that no frame is read by mistake. */
static int next_byte(const struct exchange *exchange)
{
	struct pollfd port = { .fd = exchange->fd, .events = POLLIN };
	int64_t left = exchange->deadline - clock_ns(CLOCK_MONOTONIC);
	uint8_t byte;

	if (left <= 0 || poll(&port, 1, (int)(left / NS_PER_MS) + 1) <= 0 ||
	    read(exchange->fd, &byte, 1) != 1)
		return fail_silent(exchange);
	return byte;
}

static int send_bytes(struct exchange *exchange, const char *name, const uint8_t *bytes,
		      size_t size)
{
	exchange->command = name;
	exchange->deadline = clock_ns(CLOCK_MONOTONIC) + ANSWER_TIMEOUT_NS;
	return write(exchange->fd, bytes, size) == (ssize_t)size ? 0 : fail_silent(exchange);
}

static int send_command(struct exchange *exchange, const char *name, const uint8_t *bytes,
			size_t size)
{
	int byte = send_bytes(exchange, name, bytes, size);

	while (byte == 0)
		byte = next_byte(exchange);
	if (byte < 0)
		return -1;
	return byte == ACKNOWLEDGE ? 0 : fail_wrong(exchange, "the byte", byte, ACKNOWLEDGE);
}

/* The zeros complete any command that was half sent. Frames may still come before the answer. */
static int reset(struct exchange *exchange)
{
	static const uint8_t request[] = { [9] = COMMAND_RESET };
	int byte = send_bytes(exchange, "reset", request, sizeof(request));

	for (int run = 0; byte >= 0 && run < RESET_ANSWERS;
	     run = byte == COMMAND_RESET ? run + 1 : 0)
		byte = next_byte(exchange);
	return MIN(byte, 0);
}

static int check_number(struct exchange *exchange, const char *name, uint8_t command,
			uint32_t wanted)
{
	uint32_t number = 0;

	if (send_command(exchange, name, &command, 1) < 0)
		return -1;
	for (int shift = 0; shift < 32; shift += 8) {
		int byte = next_byte(exchange);

		if (byte < 0)
			return -1;
		number |= (uint32_t)byte << shift;
	}
	return number == wanted ? 0 : fail_wrong(exchange, name, number, wanted);
}

static int skip_vendor(struct exchange *exchange)
{
	if (send_command(exchange, "vendor", &(uint8_t){ COMMAND_VENDOR }, 1) < 0)
		return -1;
	int byte = 1;

	for (int size = 0; byte > 0 && size < VENDOR_SIZE_MAX; size++)
		byte = next_byte(exchange);
	return MIN(byte, 0);
}

int probe_start(int fd, const struct energy_settings *settings, struct error *error)
{
	struct exchange exchange = { .fd = fd, .error = error };

	if (reset(&exchange) < 0 ||
	    check_number(&exchange, "version", COMMAND_VERSION, PROBE_VERSION) < 0 ||
	    skip_vendor(&exchange) < 0 ||
	    check_number(&exchange, "rate", COMMAND_RATE, ENERGY_RATE) < 0)
		return -1;
	for (uint8_t channel = 0; channel < PROBE_CHANNELS; channel++) {
		uint8_t request[] = { COMMAND_CONFIGURE, channel,
				      settings->milliohms[channel] ? ALL_FIELDS : 0 };

		if (send_command(&exchange, "configure", request, sizeof(request)) < 0)
			return -1;
	}
	return send_command(&exchange, "start", &(uint8_t){ COMMAND_START }, 1);
}

void probe_close(int *fd)
{
	if (*fd >= 0)
		(void)!write(*fd, &(uint8_t){ COMMAND_STOP }, 1);
	file_close(fd);
}
