#include "gator-convert/readers/plain.h"

#include <endian.h>

#define SETTLING_RECORDS 16
#define DIGITS_MAX       19

/* Room for the longest line that is taken, so that nothing inside one needs a check for the end. */
#define LINE_ROOM 128

#define EVERY_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

static const uint64_t powers_of_ten[] = { 1,      10,      100,      1000,      10000,
					  100000, 1000000, 10000000, 100000000, 1000000000 };

/* Eight digits at a time: each step joins neighbours into numbers of twice the width. */
static inline size_t take_digits(const char **at, uint64_t *value)
{
	size_t total = 0, count;

	*value = 0;
	do {
		uint64_t bytes;

		memcpy(&bytes, *at + total, sizeof(bytes));
		bytes = le64toh(bytes) ^ EVERY_BYTE('0');

		uint64_t others = ((bytes + EVERY_BYTE(0x76)) | bytes) & EVERY_BYTE(0x80);

		count = others ? (size_t)__builtin_ctzll(others) / 8 : 8;
		if (!count)
			break;
		bytes <<= 64 - 8 * count;
		bytes = (bytes * 10 + (bytes >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
		bytes = (bytes * 100 + (bytes >> 16)) & UINT64_C(0x0000ffff0000ffff);
		*value = *value * powers_of_ten[count] + (uint32_t)(bytes * 10000 + (bytes >> 32));
		total += count;
	} while (count == 8 && total <= DIGITS_MAX);
	*at += total;
	return total <= DIGITS_MAX ? total : 0;
}

static inline bool take_thread(const char **at, uint64_t *number)
{
	if (take_digits(at, number))
		return true;
	if (memcmp(*at, "idle", 4) != 0 && memcmp(*at, "IDLE", 4) != 0)
		return false;
	*at += 4;
	*number = 0;
	return true;
}

static inline bool take_time(const char **at, uint64_t unit, bool has_points, int64_t *ns)
{
	uint64_t whole, fraction;

	if (!take_digits(at, &whole) || __builtin_mul_overflow(whole, unit, ns))
		return false;
	if (**at != '.')
		return true;
	++*at;

	size_t places = take_digits(at, &fraction);

	return has_points && places && places <= 9 &&
	       !__builtin_add_overflow(*ns, fraction * powers_of_ten[9 - places] * unit / BILLION,
				       ns);
}

static bool is_settled(const struct log *log)
{
	const struct timebase *time = &log->time;

	return log->records >= SETTLING_RECORDS && time->first != time->last &&
	       !time->seen.suffixed && time->used->per == 1 && time->used->ns <= BILLION &&
	       !log->options->wrap && !log->options->idle_names.count;
}

void plain_take_lines(struct log *log, char separator, struct slice *block)
{
	if (!is_settled(log))
		return;
	uint64_t unit = log->time.used->ns, number;
	bool has_points = unit > 1 && log->time.mark != ',';
	struct row row = { .kind = ROW_RUN };

	log->is_cut_off = false;
	while (block->size > LINE_ROOM && !log->failed) {
		const char *at = block->data;

		if (!take_thread(&at, &number) || *at++ != separator)
			return;
		at += *at == ' ';
		if (!take_time(&at, unit, has_points, &row.time) || *at != '\n')
			return;
		*block = slice_between(at + 1, slice_end(*block));
		log->line++;
		log->numbered_rows += number != 0;
		row.subject = log_threads_numbered(&log->threads, number);
		if (log_begin_record(log, 0, row.time))
			log_add(log, &row);
	}
}
